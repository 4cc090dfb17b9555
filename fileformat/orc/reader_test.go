package orc_test

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/fileformat"
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/typeinfo"
)

// copies have Hive's rows in stripes of 2,200 and 300, with row groups of 1,000.
var copies = []string{"none", "zlib", "snappy", "lz4", "lzo", "zstd", "0.11", "pre-2.0"}

func TestReadsWhatHiveWrote(t *testing.T) {
	want := hiveRows(t)
	for _, name := range append([]string{"hive"}, copies...) {
		t.Run(name, func(t *testing.T) {
			data := fixture(t, name+".orc")
			requireRows(t, want, described(t, data).rows(t, data))
		})
	}
}

func TestEachCutGivesEachRowOnce(t *testing.T) {
	data := fixture(t, "zlib.orc")
	tb, file := described(t, data), fileOf(data)
	stripes, err := fileformat.Splits(tb.format, file, 1)
	require.NoError(t, err)
	require.Len(t, stripes, 2)
	whole, err := fileformat.Splits(tb.format, file, file.Size())
	require.NoError(t, err)
	require.Len(t, whole, 1)

	for _, splits := range [][]fileformat.Split{stripes, whole, fileformat.EvenSplits(file, 997)} {
		var rows []string
		for _, split := range splits {
			require.NoError(t, tb.scan(file, split, fileformat.ReadOptions{}, printer(tb.serde.Inspector(), &rows)))
		}
		requireRows(t, hiveRows(t), rows)
	}

	r, err := tb.format.NewReader(file, stripes[1], fileformat.ReadOptions{})
	require.NoError(t, err)
	_, err = r.Read()
	require.NoError(t, err)
	assert.Equal(t, "row 2201", tb.format.(fileformat.Locator).Locate(file, r.Position()))
}

// checkSkipping takes a file that is laid out like the copies.
func checkSkipping(t *testing.T, data []byte) {
	tb, all := described(t, data), hiveRows(t)
	for _, c := range []struct {
		predicate fileformat.Predicate
		want      []string
	}{
		{tb.predicate("id", fileformat.In, "1500"), all[1000:2000]},
		{tb.predicate("id", fileformat.In, "999", "2000"), append(all[:1000:1000], all[2000:2200]...)},
		{tb.predicate("id", fileformat.Greater, "2199"), all[2200:]},
		{tb.predicate("id", fileformat.IsNull), nil},
		{tb.predicate("flag", fileformat.In, "false"), all[:2200]},
		{tb.predicate("f", fileformat.Greater, "100"), all[1000:2000]}, // the NaN
		{tb.predicate("text", fileformat.Less, "row 1"), all[:1000]},
		{tb.predicate("price", fileformat.Greater, "7.45"), nil},
		{tb.predicate("day", fileformat.GreaterOrEqual, "1975-06-01"), all[2200:]},
		{tb.predicate("ts", fileformat.Less, "1966-01-01 00:00:00"), all[:1000]},
	} {
		requireRows(t, c.want, tb.rows(t, data, c.predicate))
	}
}

func TestPredicatesSkipStripesAndRowGroups(t *testing.T) {
	for _, name := range []string{"none", "zlib", "0.11", "pre-2.0"} {
		t.Run(name, func(t *testing.T) { checkSkipping(t, fixture(t, name+".orc")) })
	}
}

func TestDatesOfTheFirstWriterAreNotSkipped(t *testing.T) {
	tb := declared(t, "day:date,n:int")
	data := tb.writeRows(t, []oi.Object{oi.Int(0), oi.Int(0)})
	later := tb.predicate("day", fileformat.Greater, "2000-01-01")
	assert.Empty(t, tb.rows(t, data, later))

	data[bytes.LastIndex(data, []byte("\x30\x09"))+1] = 0 // the postscript's writer version
	assert.Len(t, tb.rows(t, data, later), 1)
	assert.Empty(t, tb.rows(t, data, tb.predicate("n", fileformat.Greater, "0")))
}

func TestARowThatIsNullIsNotSkipped(t *testing.T) {
	tb := declared(t, "n:int")
	data := tb.write(t, oi.StandardStruct(tb.serde.Inspector().Type()), func(add func(oi.Object)) {
		for range 25_000 {
			add(oi.Values([]oi.Object{oi.Int(1)}))
		}
		add(oi.Null())
	})
	assert.Len(t, tb.rows(t, data, tb.predicate("n", fileformat.IsNull)), 5001, "the last row group")
}

func TestPredicatesIgnoreStatisticsOfAnotherType(t *testing.T) {
	tb := declared(t, "id:tinyint,big:string")
	data := fixture(t, "zlib.orc")
	assert.Len(t, tb.rows(t, data, tb.predicate("id", fileformat.IsNull)), 2500)
	assert.Len(t, tb.rows(t, data, tb.predicate("big", fileformat.In, "x")), 2500)
}

type countingReader struct {
	io.ReaderAt
	count int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.count += len(p)
	return r.ReaderAt.ReadAt(p, offset)
}

func TestReadsOnlyNeededStreams(t *testing.T) {
	data := fixture(t, "none.orc")
	tb, counter := declared(t, "wide:decimal(38,10),id:int"), &countingReader{ReaderAt: bytes.NewReader(data)}
	file := fileformat.NewFile("test.orc", counter, int64(len(data)))
	var rows []string
	require.NoError(t, tb.scan(file, fileformat.Whole(file), fileformat.ReadOptions{Needed: []bool{false, true}}, printer(tb.serde.Inspector(), &rows)))
	assert.Equal(t, "NULL\t2499", rows[2499])
	assert.Less(t, counter.count, len(data)/20)
}

func TestTimesKeepTheirWallClock(t *testing.T) {
	paths, err := filepath.Glob("testdata/times-*.orc")
	require.NoError(t, err)
	require.Len(t, paths, 6)
	for _, path := range paths {
		data := fixture(t, filepath.Base(path))
		for _, row := range described(t, data).rows(t, data) {
			text, _, _ := strings.Cut(row, "\t")
			assert.Equal(t, text+"\t"+text+"\t"+text[:10], row, path)
		}
	}
}

func TestColumnsMatchAsInHive(t *testing.T) {
	want := lines(fixture(t, "tables.tsv"))
	for i, line := range lines(fixture(t, "tables.txt")) {
		parts := strings.Split(line+"|", "|")
		key, value, _ := strings.Cut(parts[2], "=")
		tb := declared(t, strings.NewReplacer(", ", ",", " ", ":", "`", "").Replace(parts[1]),
			serde.Properties{key: value, "orc.schema.evolution.case.sensitive": "true"})
		assert.Equal(t, want[i:i+1], tb.rows(t, fixture(t, parts[0]+".orc")), line)
	}
}

func TestNamesMatchInAnyCase(t *testing.T) {
	assert.Equal(t, []string{"1\t{\"y\":4}"}, declared(t, "a:int,s:struct<y:int>").rows(t, fixture(t, "named.orc")))
}

func TestTypesConvertAsInHive(t *testing.T) {
	data := fixture(t, "conversions.orc")
	for _, line := range lines(fixture(t, "conversions.tsv")) {
		cells := strings.Split(line, "\t")
		column, from, to, want := cells[0], cells[1], cells[2], cells[3:]
		if from == "string" && to == "date" {
			want[5] = "2020-01-02" // we take text as CAST does, with or without a time
		} else if from == "string" && to == "timestamp" {
			want[4] = "2020-01-02 00:00:00"
		}
		if to == "float" {
			respellFloats(want)
		}
		got, err := declared(t, column+":"+to).read(data)
		if err != nil {
			require.ErrorContains(t, err, "column "+column+" is "+to+" in the table but "+from+" in the ORC file")
			got = []string{"refused"}
		}
		assert.Equal(t, want, got, "%s as %s", from, to)
	}
}

// respellFloats leaves out of the comparison how many digits Java's version prints.
func respellFloats(cells []string) {
	float := typeinfo.Of(typeinfo.Float)
	for i, cell := range cells {
		if value := oi.Parser(float)([]byte(cell)); !value.IsNull() {
			cells[i] = string(oi.Printer(oi.Standard(float))(nil, value))
		}
	}
}

func TestAPropertyNamesTheZoneOfAFileThatDoesNot(t *testing.T) {
	tb := declared(t, "ts:timestamp", serde.Properties{"orc.compress": "NONE", "writer.time.zone": "America/Los_Angeles"})
	data := tb.writeRows(t, []oi.Object{oi.Parser(typeinfo.Of(typeinfo.Timestamp))([]byte("2014-06-06 11:00:00"))})
	assert.Equal(t, []string{"2014-06-06 11:00:00"}, tb.rows(t, data))

	zoneless := bytes.Replace(data, []byte("\x1a\x03UTC"), []byte("\x7a\x03UTC"), 1) // field 3 becomes the unknown 15
	assert.Equal(t, []string{"2014-06-06 12:00:00"}, tb.rows(t, zoneless), "summer time began since the epoch's January")
}

func TestFilesWithoutAStruct(t *testing.T) {
	assert.Equal(t, []string{"1"}, declared(t, "n:int").rows(t, fixture(t, "bare.orc")))
	assert.Empty(t, declared(t, "n:int").rows(t, nil))
}

func TestRefusalsNameTheCause(t *testing.T) {
	whole := fixture(t, "zlib.orc")
	for cause, data := range map[string][]byte{
		"transactional (ACID)": fixture(t, "acid.orc"),
		"column encryption":    fixture(t, "encrypted.orc"),
		"not an ORC file":      []byte("1,2,3\n"),
		"cut short":            whole[:len(whole)/2],
		"outside the file":     append(whole[:100:100], whole[200:]...),
	} {
		_, err := declared(t, "a:int").read(data)
		assert.ErrorContains(t, err, cause)
	}
}

// readAnything reads a file that may be damaged, which must give rows or an error.
func readAnything(t *testing.T, data []byte) error {
	columns, err := describe(data)
	if err != nil {
		return err
	}
	if _, err := serde.PropertiesOf(columns).Columns(); err != nil {
		return err
	}
	tb, file := newTable(t, columns), fileOf(data)
	options := fileformat.ReadOptions{Predicates: []fileformat.Predicate{
		{Type: columns.Field(0).Type, Op: fileformat.GreaterOrEqual, Values: []oi.Object{oi.Int(1000)}},
	}}
	if !columns.Field(0).Type.Kind().IsInteger() {
		options.Predicates = nil
	}
	hash := oi.Hasher(tb.serde.Inspector())
	return tb.scan(file, fileformat.Whole(file), options, func(row oi.Object) { hash(row) })
}

func TestDamageNeverPanics(t *testing.T) {
	data, failures := fixture(t, "none.orc"), 0
	for i := 0; i < len(data); i += 307 {
		data[i] ^= 0xa5
		if readAnything(t, data) != nil {
			failures++
		}
		data[i] ^= 0xa5
	}
	assert.Positive(t, failures)
}

func FuzzReader(f *testing.F) {
	for _, name := range []string{"named.orc", "conversions.orc", "times-PST.orc"} {
		data := fixture(f, name)
		f.Add(data)
		f.Add(described(f, data, serde.Properties{"orc.compress": "NONE"}).rewrite(f, data))
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = readAnything(t, data) })
}
