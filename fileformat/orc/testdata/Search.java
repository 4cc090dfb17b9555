import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.io.sarg.*;
import org.apache.orc.*;

/** Fails unless a search by the statistics finds each valid string in the first column, s. usage: Search FILE */
public class Search {
  public static void main(String[] args) throws Exception {
    Reader reader = OrcFile.createReader(new Path(args[0]), OrcFile.readerOptions(new Configuration()));
    List<String> all = strings(reader, reader.options());
    for (String value : all) {
      if (value.contains("\ufffd")) continue;
      SearchArgument equal = SearchArgumentFactory.newBuilder().startAnd().equals("s", PredicateLeaf.Type.STRING, value).end().build();
      List<String> found = strings(reader, reader.options().searchArgument(equal, new String[] {null, "s"}));
      if (!found.contains(value)) throw new AssertionError("row " + all.indexOf(value) + " is skipped");
      if (found.size() == all.size()) throw new AssertionError("nothing is skipped");
    }
  }

  static List<String> strings(Reader reader, Reader.Options options) throws Exception {
    List<String> strings = new ArrayList<>();
    VectorizedRowBatch batch = reader.getSchema().createRowBatch();
    for (RecordReader rows = reader.rows(options); rows.nextBatch(batch); ) {
      for (int row = 0; row < batch.size; row++) strings.add(((BytesColumnVector) batch.cols[0]).toString(row));
    }
    return strings;
  }
}
