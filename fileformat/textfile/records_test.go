package textfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/fileformat"
	"github.com/miniq/miniq/fileformat/textfile"
	"github.com/miniq/miniq/serde"
	_ "github.com/miniq/miniq/serdes/csv"
)

func openCSV(t *testing.T, p serde.Properties) fileformat.Creator {
	format, err := textfile.NewCSV(p.With(serde.Properties{"columns": "id,a name"}))
	require.NoError(t, err)
	return format
}

func TestCSVRecordsAtEverySplitSize(t *testing.T) {
	const blank, footer = "textfile.skip.blank.lines", "skip.footer.line.count"
	for _, want := range []struct {
		properties serde.Properties
		text       string
		records    []string
	}{
		{nil, "1,\"a\r\n\n\"\"\r\"\r\n\n2,5\" nail\n3,\"open\nend", []string{"1,\"a\r\n\n\"\"\r\"", "", "2,5\" nail", "3,\"open\nend"}},
		{serde.Properties{blank: "true", footer: "1"}, "1,\"\n\"\n , \n2,b\n\"x\ny\"\n,\n\n", []string{"1,\"\n\"", "2,b"}},
		{serde.Properties{blank: "true", footer: "1", "csv.multiline": "false"}, "1,a\n\n\n,\n2,b\n\n3,c\n\n", []string{"1,a", "2,b"}},
		{serde.Properties{blank: "true", "csv.quoted.nulls": "true"}, `"",""` + "\n" + `",",` + "\n" + `"""",""` + "\n\"\n0\",\n", []string{`",",`, `"""",""`, "\"\n0\","}},
		{serde.Properties{"textfile.encoding": "latin1"}, "\xe9\n\xe8", []string{"é", "è"}},
		{serde.Properties{"textfile.encoding": "latin1"}, "\xff\xfe\x0a\x4e\n\x00b\x00", []string{"上", "b"}},
	} {
		for size := range int64(len(want.text)) {
			records, _, err := read(openCSV(t, want.properties), fileOf("t", want.text), size+1)
			require.NoError(t, err)
			require.Equal(t, want.records, records, "splits of %d", size+1)
		}
	}
}

func TestWritingCSV(t *testing.T) {
	text, err := write(openCSV(t, serde.Properties{"skip.header.line.count": "1", "textfile.encoding": "latin1"}), "1,\"é\n\"")
	require.NoError(t, err)
	assert.Equal(t, "id,a name\n1,\"\xe9\n\"\n", text)
	for _, record := range []string{"1,a\nb", `1,"a`} {
		_, err = write(openCSV(t, nil), record)
		require.ErrorContains(t, err, "line end outside quotes, or a quote that is not closed")
	}
}
