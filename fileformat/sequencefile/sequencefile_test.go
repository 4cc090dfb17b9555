package sequencefile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/fileformat"
	"github.com/miniq/miniq/fileformat/codec"
	"github.com/miniq/miniq/fileformat/sequencefile"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/writable"
)

var (
	fixtures = []string{"plain", "record-deflate", "record-lz4", "block-snappy", "block-bzip2", "block-lzo"}
	metadata = map[string]string{"owner": "广东", "empty": ""}
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name + ".seq")
	require.NoError(t, err)
	return data
}

// record is one of those that Hadoop wrote into each fixture.
func record(i int) (*writable.Int, *writable.Text) {
	key := writable.Int(i)
	if i == 10 {
		i = 200
	}
	return &key, new(writable.Text(strings.Repeat("v", i)))
}

func wanted() (records []string) {
	for i := range 20 {
		records = append(records, fmt.Sprintln(record(i)))
	}
	return records
}

func read(data []byte, start, end int) (records []string, err error) {
	r, err := sequencefile.NewSplitReader(bytes.NewReader(data), int64(len(data)), fileformat.Split{Start: int64(start), End: int64(end)})
	for err == nil {
		var record *fileformat.Record
		if record, err = r.Read(); err == nil {
			records = append(records, fmt.Sprintln(record.Key, record.Value))
		}
	}
	if errors.Is(err, io.EOF) {
		return records, nil
	}
	return records, err
}

func TestEverySplitPointGivesEachRecordOnce(t *testing.T) {
	for _, name := range fixtures {
		data, shares := fixture(t, name), map[int]bool{}
		for cut := 0; cut <= len(data); cut++ {
			var all []string
			next := min(cut+7, len(data))
			for _, split := range [][2]int{{0, cut}, {cut, next}, {next, len(data)}} {
				records, err := read(data, split[0], split[1])
				require.NoError(t, err)
				all = append(all, records...)
				shares[len(all)] = true
			}
			require.Equal(t, wanted(), all, "%s cut at %d", name, cut)
		}
		assert.Equal(t, map[int]bool{0: true, 6: true, 13: true, 20: true}, shares, name)
	}
}

func TestHeader(t *testing.T) {
	data := fixture(t, "block-snappy")
	r, err := sequencefile.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	assert.Equal(t, sequencefile.Header{
		KeyClass: "org.apache.hadoop.io.IntWritable", ValueClass: "org.apache.hadoop.io.Text",
		Codec: codec.ForFile(".snappy"), Block: true, Metadata: metadata,
	}, r.Header())
	require.NoError(t, r.Close())
	_, err = r.Read()
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestWritesHadoopsBytes(t *testing.T) {
	var file bytes.Buffer
	w := sequencefile.NewWriter(&file, sequencefile.Header{Metadata: metadata})
	for i := range 20 {
		require.NoError(t, w.Append(record(i)))
	}
	require.NoError(t, w.Close())

	hadoop := fixture(t, "plain")
	at := bytes.Index(hadoop, []byte("广东")) + len("广东")
	want := bytes.ReplaceAll(hadoop, append([]byte("\xff\xff\xff\xff"), hadoop[at:at+16]...), nil)
	copy(want[at:at+16], file.Bytes()[at:])
	assert.Equal(t, want, file.Bytes())
}

func writeTable(t testing.TB, settings serde.Properties, values [][]byte) []byte {
	var file bytes.Buffer
	format, err := sequencefile.New(settings)
	require.NoError(t, err)
	w, err := format.NewWriter(&file, new(writable.Bytes))
	require.NoError(t, err)
	for i := range values {
		require.NoError(t, w.Write(fileformat.Record{Value: (*writable.Bytes)(&values[i])}))
	}
	require.NoError(t, w.Close())
	return file.Bytes()
}

func TestLargeFilesSplit(t *testing.T) {
	var values [][]byte
	for i := range 9000 {
		values = append(values, fmt.Appendf(nil, "%0*d", i%40, i))
	}
	values[4000] = make([]byte, 300_000)
	for _, unit := range []string{"NONE", "RECORD", "BLOCK"} {
		data := writeTable(t, serde.Properties{
			"hive.exec.compress.output": "true", "mapred.output.compression.codec": "snappy",
			"mapred.output.compression.type": unit, "io.seqfile.compress.blocksize": "50000",
		}, values)
		file := fileformat.NewFile("f", bytes.NewReader(data), int64(len(data)))
		var got [][]byte
		busy := 0
		for _, split := range fileformat.EvenSplits(file, file.Size()/5) {
			r, err := sequencefile.NewSplitReader(file, file.Size(), split)
			require.NoError(t, err)
			require.Equal(t, unit == "BLOCK", r.Header().Block)
			before := len(got)
			for key, value := writable.Bytes("x"), writable.Bytes(nil); r.ReadInto(&key, &value) == nil; value = nil {
				require.Empty(t, key)
				got = append(got, value)
			}
			busy += min(len(got)-before, 1)
		}
		assert.True(t, slices.EqualFunc(values, got, bytes.Equal), unit)
		assert.Greater(t, busy, 2, unit)
	}
}

func TestNoRecords(t *testing.T) {
	for _, data := range [][]byte{nil, writeTable(t, nil, nil)} {
		records, err := read(data, 0, len(data))
		require.NoError(t, err)
		assert.Empty(t, records)
	}
}

func TestCutShort(t *testing.T) {
	for _, name := range fixtures {
		data, unnoticed := fixture(t, name), 0
		for cut := 1; cut < len(data); cut++ {
			records, err := read(data[:cut], 0, cut)
			require.True(t, slices.Equal(wanted()[:len(records)], records))
			if err == nil {
				unnoticed++
			} else {
				require.ErrorContains(t, err, "offset ")
			}
		}
		// Only a cut after the header, a whole record or block, or a marker between records leaves a valid file.
		if strings.HasPrefix(name, "block") {
			assert.Equal(t, 1+2, unnoticed, name)
		} else {
			assert.Equal(t, 1+2+19, unnoticed, name)
		}
	}
}

func TestDamage(t *testing.T) {
	data := fixture(t, "plain")
	first := bytes.Index(data, []byte("广东")) + len("广东") + 16
	marker := bytes.Index(data, []byte("\xff\xff\xff\xff"))
	for _, c := range []struct {
		at         int
		with, want string
	}{
		{0, "1,2\n", `offset 0: the file starts with "1,2\n", and so is no SequenceFile`},
		{3, "\x05", "version 5 of SequenceFile is not supported"},
		{first, "\x7f", fmt.Sprintf("offset %d: the file is cut short, or a length in it is damaged", first)},
		{first + 7, "\x09", "a record of 5 bytes cannot have a key of 9"},
		{first + 12, "\x01", fmt.Sprintf("offset %d: a record's value", first)},
		{marker + 4, "????", fmt.Sprintf("offset %d: a sync marker", marker)},
	} {
		damaged := slices.Clone(data)
		copy(damaged[c.at:], c.with)
		_, err := read(damaged, 0, marker)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestWriterRefuses(t *testing.T) {
	w := sequencefile.NewWriter(io.Discard, sequencefile.Header{KeyClass: "org.apache.hadoop.io.IntWritable"})
	require.ErrorContains(t, w.AppendRaw(nil, nil), "names the classes")
	require.ErrorContains(t, w.Append(new(writable.Long), new(writable.Text)), "but the header says")
	require.NoError(t, w.Append(record(1)))
	require.ErrorContains(t, w.Append(new(writable.Int), new(writable.Int)), "those before it were *writable.Text")
	require.NoError(t, w.Close())
	assert.ErrorIs(t, w.Append(record(1)), os.ErrClosed)
}

func TestUnknownClassIsRaw(t *testing.T) {
	var file bytes.Buffer
	w := sequencefile.NewWriter(&file, sequencefile.Header{KeyClass: "org.example.Key", ValueClass: "org.apache.hadoop.io.NullWritable"})
	require.NoError(t, w.AppendRaw([]byte{1, 0xab}, nil))
	require.NoError(t, w.Close())
	r, err := sequencefile.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	record, err := r.Read()
	require.NoError(t, err)
	assert.Equal(t, &fileformat.Record{Key: &writable.Raw{1, 0xab}, Value: new(writable.Null)}, record)
}

func TestReadAllocatesNothing(t *testing.T) {
	data := writeTable(t, nil, slices.Repeat([][]byte{[]byte("a row")}, 2000))
	r, err := sequencefile.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(1000, func() { _, err = r.Read() }))
	assert.NoError(t, err)
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(f, name), uint16(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, start uint16) {
		if _, err := read(data, int(start), len(data)); err != nil {
			require.ErrorContains(t, err, "offset ")
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const records = 200_000
	data := writeTable(b, nil, slices.Repeat([][]byte{make([]byte, 90)}, records))
	for b.Loop() {
		r, err := sequencefile.NewReader(bytes.NewReader(data), int64(len(data)))
		for err == nil {
			_, err = r.Read()
		}
		require.ErrorIs(b, err, io.EOF)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*records), "ns/record")
}
