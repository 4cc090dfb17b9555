package rcfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/fileformat"
	"github.com/miniq/miniq/fileformat/rcfile"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/writable"
)

var fixtures = []string{"plain", "old-header", "deflate", "old-snappy"}

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name + ".rc")
	require.NoError(t, err)
	return data
}

// hiveRows is what Hive wrote into each fixture, in groups of 150.
func hiveRows() (rows []string) {
	for i := range 700 {
		length := i / 3 % 4
		if i == 5 {
			length = 300
		}
		rows = append(rows, fmt.Sprintf("%d||%s|%d", i, strings.Repeat("x", length), i*i*7919))
	}
	return rows
}

func open(data []byte) fileformat.File {
	return fileformat.NewFile("f", bytes.NewReader(data), int64(len(data)))
}

func read(file fileformat.File, start, end int, needed ...bool) (rows []string, err error) {
	format, err := rcfile.New(nil)
	if err != nil {
		return nil, err
	}
	r, err := format.NewReader(file, fileformat.Split{Start: int64(start), End: int64(end)}, fileformat.ReadOptions{Needed: needed})
	for err == nil && len(rows) < 1e5 {
		var record *fileformat.Record
		if record, err = r.Read(); err == nil {
			rows = append(rows, string(bytes.Join(*record.Value.(*rcfile.Row), []byte("|"))))
		}
	}
	if errors.Is(err, io.EOF) {
		return rows, nil
	}
	return rows, err
}

func write(t testing.TB, settings serde.Properties, columns int, rows []string) []byte {
	var file bytes.Buffer
	format, err := rcfile.New(settings)
	require.NoError(t, err)
	w, err := format.NewWriter(&file, new(make(rcfile.Row, columns)))
	require.NoError(t, err)
	for _, row := range rows {
		require.NoError(t, w.Write(fileformat.Record{Value: new(rcfile.Row(bytes.Split([]byte(row), []byte("|"))))}))
	}
	require.NoError(t, w.Close())
	return file.Bytes()
}

func headerSize(data []byte) int {
	const key = "column.number"
	return bytes.Index(data, []byte(key)) + len(key) + 2 + 16
}

func TestReadsWhatHiveWrote(t *testing.T) {
	for _, name := range fixtures {
		data := fixture(t, name)
		rows, err := read(open(data), 0, len(data))
		require.NoError(t, err)
		assert.Equal(t, hiveRows(), rows, name)
	}
}

func TestEverySplitPointGivesEachRowOnce(t *testing.T) {
	var want []string
	for i := range 30 {
		want = append(want, fmt.Sprintf("%d|%0200d", i, i))
	}
	data := write(t, serde.Properties{"hive.io.rcfile.record.interval": "4"}, 2, want)
	shares := map[int]bool{}
	for cut := 0; cut <= len(data); cut++ {
		first, firstErr := read(open(data), 0, cut)
		second, secondErr := read(open(data), cut, len(data))
		shares[len(first)] = true
		require.NoError(t, errors.Join(firstErr, secondErr))
		require.True(t, slices.Equal(want, append(first, second...)), "cut at %d", cut)
	}
	assert.Equal(t, map[int]bool{0: true, 12: true, 24: true, 30: true}, shares)

	for _, name := range fixtures {
		data := fixture(t, name)
		var all []string
		for start := range data {
			rows, err := read(open(data), start, start+1)
			require.NoError(t, err)
			require.Less(t, len(rows), 700)
			all = append(all, rows...)
		}
		assert.Equal(t, hiveRows(), all, name)
	}
}

func TestWritesHivesBytes(t *testing.T) {
	withoutSync := func(data []byte) []byte {
		end := headerSize(data)
		return bytes.ReplaceAll(data, data[end-16:end], []byte("sync"))
	}
	for name, explicit := range map[string]string{"plain": "true", "old-header": "false"} {
		got := write(t, serde.Properties{"hive.io.rcfile.record.interval": "150", "hive.exec.rcfile.use.explicit.header": explicit}, 4, hiveRows())
		assert.True(t, bytes.Equal(withoutSync(fixture(t, name)), withoutSync(got)), name)
	}
}

func TestWriteCompressed(t *testing.T) {
	for _, name := range []string{"deflate", "gzip", "bzip2", "snappy", "lz4", "zstd"} {
		for _, want := range [][]string{nil, hiveRows()} {
			data := write(t, serde.Properties{"hive.exec.compress.output": "true", "mapred.output.compression.codec": name, "hive.io.rcfile.record.buffer.size": "3000"}, 4, want)
			assert.Contains(t, string(data), "Codec")
			rows, err := read(open(data), 0, len(data))
			require.NoError(t, err)
			assert.Equal(t, want, rows, name)
		}
	}
	format, err := rcfile.New(nil)
	require.NoError(t, err)
	_, err = format.NewWriter(io.Discard, new(writable.Text))
	assert.ErrorContains(t, err, "needs ColumnarSerDe")
}

type countingFile struct {
	fileformat.File
	read int
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	f.read += len(p)
	return f.File.ReadAt(p, offset)
}

func TestUnneededColumnsAreNotRead(t *testing.T) {
	data := write(t, nil, 4, slices.Repeat([]string{"a|" + strings.Repeat("b", 1000) + "|c|d"}, 1000))
	for want, needed := range map[string][]bool{"a||c|d": {true, false, true, true, true}, "a|||": {true}, "|||": {false}} {
		file := &countingFile{File: open(data)}
		rows, err := read(file, 0, len(data), needed...)
		require.NoError(t, err)
		assert.Equal(t, slices.Repeat([]string{want}, 1000), rows)
		assert.Less(t, file.read, len(data)/50)
	}
}

func TestUnneededColumnsAreNotDecompressed(t *testing.T) {
	data := fixture(t, "deflate")
	data[len(data)-20]++
	_, err := read(open(data), 0, len(data), true, true, true, false)
	require.NoError(t, err)
	_, err = read(open(data), 0, len(data))
	assert.ErrorContains(t, err, "column 4: ")
}

func TestCutShort(t *testing.T) {
	data := write(t, serde.Properties{"hive.io.rcfile.record.interval": "10"}, 4, hiveRows()[:30])
	for _, needed := range [][]bool{nil, {false}} {
		unnoticed := 0
		for cut := 1; cut < len(data); cut++ {
			if _, err := read(open(data[:cut]), 0, cut, needed...); err == nil {
				unnoticed++
			} else {
				require.ErrorContains(t, err, "offset ")
			}
		}
		assert.Equal(t, 3, unnoticed, "only the ends of the header and of two groups")
	}
}

func TestAnyDamageToAnIndexIsFound(t *testing.T) {
	data := write(t, nil, 4, hiveRows()[:30])
	start := headerSize(data)
	for at := start; at < bytes.Index(data, []byte("0123456789")); at++ {
		for _, flip := range []byte{1, 0x40, 0x80} {
			damaged := slices.Clone(data)
			damaged[at] ^= flip
			_, err := read(open(damaged), 0, len(data))
			require.ErrorContains(t, err, "row group at offset "+strconv.Itoa(start), "byte %d", at)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(write(f, nil, 4, hiveRows()[:9]), uint16(0))
	f.Add(fixture(f, "deflate"), uint16(500))
	f.Fuzz(func(t *testing.T, data []byte, start uint16) {
		if _, err := read(open(data), int(start), len(data)); err != nil {
			require.ErrorContains(t, err, "offset ")
		}
	})
}

func Example() {
	format, _ := rcfile.New(nil)
	row := rcfile.Row{[]byte("7"), []byte("seven")}
	var data bytes.Buffer
	w, _ := format.NewWriter(&data, &row)
	_ = w.Write(fileformat.Record{Value: &row})
	_ = w.Close()

	file := fileformat.NewFile("000000_0", bytes.NewReader(data.Bytes()), int64(data.Len()))
	r, _ := format.NewReader(file, fileformat.Whole(file), fileformat.ReadOptions{Needed: []bool{false, true}})
	record, _ := r.Read()
	fmt.Printf("%q\n", *record.Value.(*rcfile.Row))
	// Output: ["" "seven"]
}
