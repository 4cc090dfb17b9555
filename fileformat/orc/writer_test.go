package orc_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/miniq/miniq/fileformat"
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
)

var writtenFolder = flag.String("written", "", "a folder to leave files in, for scripts/fixtures/orc to check")

// likeCopies lays a file out as Java did the copies.
var likeCopies = serde.Properties{"orc.stripe.row.count": "2200", "orc.row.index.stride": "1000", "orc.compress.size": "2048"}

var variants = map[string]serde.Properties{
	"none":   {"orc.compress": "NONE"},
	"zlib":   {},
	"snappy": {"orc.compress": "snappy"},
	"lz4":    {"hive.exec.orc.default.compress": "LZ4"},
	"zstd":   {"orc.compress": "ZSTD", "orc.dictionary.key.threshold": "0"},
	"0.11":   {"orc.write.format": "0.11"},
}

func TestWrittenFilesReadBackAndSkip(t *testing.T) {
	source := fixture(t, "hive.orc")
	for name, properties := range variants {
		t.Run(name, func(t *testing.T) {
			tb := described(t, source, likeCopies, properties)
			data := tb.rewrite(t, source)
			requireRows(t, hiveRows(t), tb.rows(t, data))
			checkSkipping(t, data)
			keep(t, name, data)
		})
	}
}

func keep(t *testing.T, name string, data []byte) {
	if *writtenFolder != "" {
		require.NoError(t, os.WriteFile(filepath.Join(*writtenFolder, name+".orc"), data, 0o600))
	}
}

// The digests are of files in which Java's reader found Hive's rows, by scanning
// and by seeking, and the statistics that its own writer gives. They have no
// codec, whose output may change with its library.
func TestWrittenBytesAreThoseThatJavaChecked(t *testing.T) {
	sources := map[string]string{"plain": "hive.orc", "plain-0.11": "hive.orc", "hybrid": "times-UTC.orc", "proleptic": "times-UTC.orc"}
	var digests []string
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		source := fixture(t, sources[name])
		properties := serde.Properties{"orc.compress": "NONE", "orc.proleptic.gregorian": fmt.Sprint(name != "hybrid")}
		if name == "plain-0.11" {
			properties["orc.write.format"] = "0.11"
		}
		tb := described(t, source, likeCopies, properties)
		data := tb.rewrite(t, source)
		requireRows(t, tb.rows(t, source), tb.rows(t, data))
		keep(t, name, data)
		digests = append(digests, fmt.Sprintf("%x  %s.orc", sha256.Sum256(data), name))
	}
	data := writeAwkwardBounds(t)
	keep(t, "bounds", data)
	digests = append(digests, fmt.Sprintf("%x  bounds.orc", sha256.Sum256(data)))
	if *writtenFolder == "" {
		assert.ElementsMatch(t, lines(fixture(t, "written.sha256")), digests)
	}
}

// writeAwkwardBounds has a stripe for each pair of strings, in which Search.java must find them.
func writeAwkwardBounds(t *testing.T) []byte {
	long := func(unit string) string { return strings.Repeat(unit, 2000) }
	var rows [][]oi.Object
	for _, text := range []string{long("a"), "b", "c", long("d"), long("广"), long("广") + "x", "\x80", "é", "e", long("\xff")} {
		rows = append(rows, []oi.Object{oi.String(text), oi.Values([]oi.Object{oi.Int(1)})})
	}
	return declared(t, "s:string,a:array<int>", serde.Properties{"orc.compress": "NONE", "orc.stripe.row.count": "2"}).writeRows(t, rows...)
}

func TestWritingWithoutIndexesOrRows(t *testing.T) {
	source := fixture(t, "hive.orc")
	tb := described(t, source, serde.Properties{"orc.create.index": "false", "orc.compress": "BROTLI"})
	requireRows(t, hiveRows(t), tb.rows(t, tb.rewrite(t, source), tb.predicate("id", fileformat.In, "1500")))
	assert.Empty(t, tb.rows(t, tb.writeRows(t)))
}

func TestStripesFollowTheirSize(t *testing.T) {
	source := fixture(t, "hive.orc")
	tb := described(t, source, serde.Properties{"orc.stripe.size": "20000"})
	splits, err := fileformat.Splits(tb.format, fileOf(tb.rewrite(t, source)), 1)
	require.NoError(t, err)
	assert.Len(t, splits, 3)
}

func TestLongStringsHaveTrueBounds(t *testing.T) {
	tb := declared(t, "s:string")
	for _, unit := range []string{"a", "广", "\U0010ffff", "\ud7ff", "\xff"} {
		value := strings.Repeat(unit, 2000)
		data := tb.writeRows(t, []oi.Object{oi.String(value)})
		assert.Len(t, tb.rows(t, data, tb.predicate("s", fileformat.In, value)), 1)
		assert.Empty(t, tb.rows(t, data, tb.predicate("s", fileformat.IsNull)))
	}
	data := tb.writeRows(t, []oi.Object{oi.String(strings.Repeat("b", 2000))})
	assert.Empty(t, tb.rows(t, data, tb.predicate("s", fileformat.In, "a", "c")))
}

func TestArraysHaveStatisticsOfTheirLengths(t *testing.T) {
	nulls := func(n int) []oi.Object { return []oi.Object{oi.Values(make([]oi.Object, n))} }
	data := declared(t, "a:array<int>", variants["none"]).writeRows(t, nulls(3), nulls(1), []oi.Object{oi.Null()})
	const least1Most3Total4 = "\x62\x06\x08\x01\x10\x03\x18\x04"
	assert.Equal(t, 3, strings.Count(string(data), least1Most3Total4), "in the row group, the stripe and the file")
}

func TestIntegersSurviveAnyPattern(t *testing.T) {
	edges := rapid.OneOf(rapid.Int64(), rapid.Int64Range(-3, 3), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64}))
	tables := []table{declared(t, "n:bigint,b:tinyint"), declared(t, "n:bigint,b:tinyint", variants["0.11"])}
	rapid.Check(t, func(t *rapid.T) {
		var rows [][]oi.Object
		var want []string
		for range rapid.IntRange(1, 6).Draw(t, "runs") {
			n, step, noise := edges.Draw(t, "first"), edges.Draw(t, "step"), rapid.Int64Range(1, 300).Draw(t, "noise")
			for i := range rapid.Int64Range(1, 600).Draw(t, "length") {
				rows, want = append(rows, []oi.Object{oi.Int(n), oi.Int(int64(int8(n)))}), append(want, fmt.Sprint(n, "\t", int8(n)))
				n += step + i*i%noise
			}
		}
		tb := rapid.SampledFrom(tables).Draw(t, "version")
		requireRows(t, want, tb.rows(t, tb.writeRows(t, rows...)))
	})
}

func TestWriterRefusals(t *testing.T) {
	for cause, tb := range map[string]table{
		"LZO can only be read":                    declared(t, "a:int", serde.Properties{"orc.compress": "LZO"}),
		"orc.row.index.stride":                    declared(t, "a:int", serde.Properties{"orc.row.index.stride": "5"}),
		"orc.compress.size":                       declared(t, "a:int", serde.Properties{"orc.compress.size": "0"}),
		"must be 0.11 or 0.12":                    declared(t, "a:int", serde.Properties{"orc.write.format": "2"}),
		"cannot store the type interval_day_time": declared(t, "a:array<interval_day_time>"),
	} {
		_, err := tb.format.(fileformat.Creator).NewWriter(io.Discard, tb.serde.NewBlob())
		assert.ErrorContains(t, err, cause)
	}
}

const clickRows = 100_000

// writeClicks writes a table of the kind that reports are run on.
func writeClicks(t testing.TB) (table, []byte) {
	tb, random := declared(t, "province:string,show:int,click:int"), rand.New(rand.NewPCG(1, 2))
	provinces, row := make([]oi.Object, 34), make([]oi.Object, 3)
	for i := range provinces {
		provinces[i] = oi.String(fmt.Sprint("province_", i))
	}
	return tb, tb.write(t, oi.StandardStruct(tb.serde.Inspector().Type()), func(add func(oi.Object)) {
		for range clickRows {
			row[0], row[1], row[2] = provinces[random.IntN(34)], oi.Int(random.Int64N(1000)), oi.Int(random.Int64N(20))
			add(oi.Values(row))
		}
	})
}

func TestReadingAllocatesNothingForARow(t *testing.T) {
	tb, data := writeClicks(t)
	r, err := tb.format.NewReader(fileOf(data), fileformat.Whole(fileOf(data)), fileformat.ReadOptions{})
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		for range 2048 {
			_, err = r.Read()
		}
	}))
	require.NoError(t, err)
}

func BenchmarkRead(b *testing.B) {
	tb, data := writeClicks(b)
	file := fileOf(data)
	for b.Loop() {
		require.NoError(b, tb.scan(file, fileformat.Whole(file), fileformat.ReadOptions{}, func(oi.Object) {}))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*clickRows), "ns/row")
}

func BenchmarkWrite(b *testing.B) {
	for b.Loop() {
		writeClicks(b)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*clickRows), "ns/row")
}
