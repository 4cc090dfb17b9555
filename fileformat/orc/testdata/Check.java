import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.orc.*;
import org.apache.orc.impl.RecordReaderImpl;

/** Fails unless each of our files has the rows and the statistics of the one that Java wrote. usage: Check JAVAS OURS... */
public class Check {
  public static void main(String[] args) throws Exception {
    Reader javas = open(args[0]);
    List<String> rows = rows(javas, 0), statistics = statistics(javas);
    for (String name : Arrays.copyOfRange(args, 1, args.length)) {
      Reader ours = open(name);
      for (int from : new int[] {0, 7, 1000, 1999, 2000, 2200, 2499}) {
        if (from < rows.size()) same(name + " from row " + from, rows.subList(from, rows.size()), rows(ours, from));
      }
      same(name + " statistics", statistics, statistics(ours));
      // This is ALTER TABLE CONCATENATE, which merges the statistics.
      OrcFile.mergeFiles(new Path(name + ".merged"), OrcFile.writerOptions(new Configuration()), Arrays.asList(new Path(name), new Path(name)));
    }
  }

  static Reader open(String name) throws Exception {
    return OrcFile.createReader(new Path(name), OrcFile.readerOptions(new Configuration()));
  }

  static void same(String what, List<String> want, List<String> got) {
    for (int i = 0; i < want.size(); i++) {
      if (!want.get(i).equals(got.get(i))) throw new AssertionError(what + ", line " + i + ":\n" + want.get(i) + "\n" + got.get(i));
    }
    if (want.size() != got.size()) throw new AssertionError(what + ": too many");
  }

  static List<String> rows(Reader reader, int from) throws Exception {
    List<String> lines = new ArrayList<>();
    VectorizedRowBatch batch = reader.getSchema().createRowBatch();
    try (RecordReader rows = reader.rows()) {
      if (from > 0) rows.seekToRow(from);
      while (rows.nextBatch(batch)) {
        for (int row = 0; row < batch.size; row++) {
          StringBuilder line = new StringBuilder();
          for (ColumnVector column : batch.cols) column.stringifyValue(line.append('\t'), row);
          lines.add(line.toString());
        }
      }
    }
    return lines;
  }

  /** Those of the file, of each stripe, and of each row group. */
  static List<String> statistics(Reader reader) throws Exception {
    List<ColumnStatistics> all = new ArrayList<>(Arrays.asList(reader.getStatistics()));
    for (StripeStatistics stripe : reader.getStripeStatistics()) all.addAll(Arrays.asList(stripe.getColumnStatistics()));
    boolean[] every = new boolean[reader.getStatistics().length];
    Arrays.fill(every, true);
    try (RecordReaderImpl rows = (RecordReaderImpl) reader.rows()) {
      for (int stripe = 0; stripe < reader.getStripes().size(); stripe++) {
        for (OrcProto.RowIndex index : rows.readRowIndex(stripe, null, every).getRowGroupIndex()) {
          for (OrcProto.RowIndexEntry entry : index.getEntryList()) {
            all.add(org.apache.orc.impl.ColumnStatisticsImpl.deserialize(null, entry.getStatistics(), reader.writerUsedProlepticGregorian(), false));
          }
        }
      }
    }
    List<String> lines = new ArrayList<>();
    for (ColumnStatistics column : all) {
      String text = column.toString().replaceAll(" bytesOnDisk: \\d+| minChildren.*", ""); // Java counts a batch's rows as the children
      // Java gives up a sum of integers that overflows on the way, even if the total fits.
      lines.add(text.contains("max: 9223372036854775807") ? text.replaceAll(" sum: .*", "") : text);
    }
    return lines;
  }
}
