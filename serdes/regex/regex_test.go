package regex_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/serde/serdetest"
	"github.com/miniq/miniq/serdes/regex"
	"github.com/miniq/miniq/writable"
)

func Example() {
	table, _ := regex.New(serde.Properties{
		"columns": "host,status", "columns.types": "string,int",
		"input.regex": `(\S+) .* (\d{3})`,
	})
	lines, _ := table.NewDeserializer(serde.ReadOptions{})
	row, _ := lines.Deserialize(new(writable.Text(`192.0.2.7 "GET /" 200`)))
	fmt.Println(oi.Sprint(table.Inspector(), row))
	// Output: {"host":"192.0.2.7","status":200}
}

// TestReadsAsHive declares the table of testdata/table.sql.
func TestReadsAsHive(t *testing.T) {
	table, err := serde.Open("org.apache.hadoop.hive.serde2.RegexSerDe", serde.Properties{
		"columns":                      "s,b,y,i,f,m,d,ts,c,v",
		"columns.types":                "string,boolean,tinyint,int,float,decimal(4,2),date,timestamp,char(3),varchar(2)",
		"input.regex":                  `row ([^,]+)?,(\w+)?,([^,]*),([^,]*),([^,]*),([^,]*),([^,]*),([^,]*),([^,]*),?(.*)`,
		"input.regex.case.insensitive": "true",
	})
	require.NoError(t, err)
	lines, err := os.ReadFile("testdata/lines.txt")
	require.NoError(t, err)
	want, err := os.ReadFile("testdata/rows.tsv")
	require.NoError(t, err)

	var malformed []string
	reader, err := table.NewDeserializer(serde.ReadOptions{Malformed: func(column int, text []byte) {
		malformed = append(malformed, fmt.Sprintf("%d:%s", column, text))
	}})
	require.NoError(t, err)
	var got strings.Builder
	for line := range bytes.Lines(lines) {
		row, err := reader.Deserialize(new(writable.Text(line[:len(line)-1])))
		require.NoError(t, err)
		var cells []string
		for _, field := range oi.Fields(table.Inspector()) {
			cells = append(cells, oi.Sprint(field.Inspector, field.Get(row)))
		}
		fmt.Fprintln(&got, strings.Join(cells, "\t"))
	}
	assert.Equal(t, string(want), got.String())
	assert.Subset(t, malformed, []string{"2:128", "3:1.0", "0: row a,true,1,1,1,1,1,1,1,1"})
}

var pairs = serde.Properties{"columns": "a,b", "input.regex": `([^ ]*) (.*)`, "output.format.string": "%1$s %2$s"}

func TestKeepsTheContract(t *testing.T) {
	for _, name := range []string{"regex", "org.apache.hadoop.hive.contrib.serde2.RegexSerDe"} {
		table, err := serde.Open(name, pairs, serde.Properties{"serialization.encoding": "ISO-8859-1"})
		require.NoError(t, err)
		require.NoError(t, serdetest.Check(table,
			serdetest.Line("x \xe9 z", `{"a":"x","b":"é z"}`), serdetest.Line("x", `{"a":null,"b":null}`)))
	}
}

func TestContribNeedsNoGroupForEachColumn(t *testing.T) {
	table, err := regex.NewContrib(pairs.With(serde.Properties{"input.regex": `([^ ]*) .*`}))
	require.NoError(t, err)
	reader, err := table.NewDeserializer(serde.ReadOptions{})
	require.NoError(t, err)
	row, err := reader.Deserialize(new(writable.Text("x y")))
	require.NoError(t, err)
	assert.JSONEq(t, `{"a":"x","b":null}`, oi.Sprint(table.Inspector(), row))
}

func TestContribWrites(t *testing.T) {
	table, err := regex.NewContrib(pairs.With(serde.Properties{"input.regex": `([^ !]*) (.*)`}))
	require.NoError(t, err)
	for _, c := range []struct {
		first       oi.Object
		line, error string
		lossy       []int
	}{
		{first: oi.String("x"), line: "x y"},
		{first: oi.Null(), line: "null y", lossy: []int{0}},
		{first: oi.String("w x"), line: "w x y", lossy: []int{0, 1}},
		{first: oi.String("!"), error: "would not read back"},
		{first: oi.String("w\nx"), error: "column a"},
	} {
		var lossy []int
		writer, err := table.NewSerializer(table.Inspector(), serde.WriteOptions{Lossy: func(column int, _ string) { lossy = append(lossy, column) }})
		require.NoError(t, err)
		var line writable.Text
		err = writer.Serialize(&line, oi.Values([]oi.Object{c.first, oi.String("y")}))
		if c.error != "" {
			require.ErrorContains(t, err, c.error)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, c.line, string(line))
		assert.Equal(t, c.lossy, lossy)
	}
}

func TestRefusesBadTables(t *testing.T) {
	for want, changes := range map[string]serde.Properties{
		"must be set":            {"input.regex": ""},
		"a ) is missing":         {"input.regex": "(a"},
		"1 groups for 2 columns": {"input.regex": "(a)"},
		"column b is array<int>": {"columns.types": "int,array<int>"},
	} {
		_, err := regex.New(pairs.With(changes))
		require.ErrorContains(t, err, want)
	}
	_, err := regex.NewContrib(pairs.With(serde.Properties{"columns.types": "string,int"}))
	require.ErrorContains(t, err, "must be string")
}
