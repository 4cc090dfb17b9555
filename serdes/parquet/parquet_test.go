package parquet_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/serdes/parquet"
)

func Example() {
	table := serde.Properties{"columns": "id,tags", "columns.types": "int,array<string>"}
	s, err := serde.Open("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe", table)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Inspector().Type())
	// Output: struct<id:int,tags:array<string>>
}

func TestReportsTimesThatTheFileCannotHold(t *testing.T) {
	const tenthOfOctober1582 = -141_432
	table := serde.Properties{"columns": "number,day,gap,fine,instant", "columns.types": "int,date,timestamp,timestamp,timestamp with local time zone"}
	row := oi.Values([]oi.Object{oi.Int(tenthOfOctober1582), oi.Int(tenthOfOctober1582), oi.Time(tenthOfOctober1582*86_400, 0), oi.Time(0, 1), oi.Time(0, 1)})
	for _, test := range []struct {
		settings serde.Properties
		columns  []int
	}{
		{nil, []int{2, 4}},
		{serde.Properties{"hive.parquet.date.proleptic.gregorian": "false"}, []int{1, 2, 4}},
		{serde.Properties{"hive.parquet.write.int64.timestamp": "true"}, []int{3, 4}},
		{serde.Properties{"hive.parquet.write.int64.timestamp": "true", "hive.parquet.timestamp.time.unit": "nanos"}, nil},
	} {
		s, err := parquet.New(table.With(test.settings))
		require.NoError(t, err)
		var columns []int
		serializer, err := s.NewSerializer(oi.StandardStruct(s.Inspector().Type()), serde.WriteOptions{
			Lossy: func(column int, _ string) { columns = append(columns, column) },
		})
		require.NoError(t, err)
		require.NoError(t, serializer.Serialize(s.NewBlob(), row))
		assert.ElementsMatch(t, test.columns, columns, test.settings)
	}
	_, err := parquet.New(table.With(serde.Properties{"hive.parquet.timestamp.time.unit": "days"}))
	assert.ErrorContains(t, err, "must be millis, micros or nanos")
}
