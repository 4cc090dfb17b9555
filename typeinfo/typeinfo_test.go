package typeinfo_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/typeinfo"
)

var names = map[string]string{
	" INTEGER ":                       "int",
	"double  precision":               "double",
	"decimal":                         "decimal(10,0)",
	"Numeric( 38 , 38 )":              "decimal(38,38)",
	"dec(5)":                          "decimal(5,0)",
	"varchar(65535)":                  "varchar(65535)",
	"timestamp with\nlocal time zone": "timestamp with local time zone",
	"MAP<char(1), array<void>>":       "map<char(1),array<void>>",
	"struct<>":                        "struct<>",
	"struct<A b:date,`c:``d`:binary>": "struct<A b:date,`c:``d`:binary>",
	"uniontype<interval_year_month,interval_day_time>": "uniontype<interval_year_month,interval_day_time>",
}

func TestParse(t *testing.T) {
	for name, want := range names {
		assert.Equal(t, want, typeinfo.MustParse(name).String())
	}
}

func TestErrorsPointAtTheCause(t *testing.T) {
	for name, want := range map[string]string{
		"":                 "0: expected a type",
		"array<strng>":     `6: unknown type "strng"`,
		"array<int":        "9: expected '>'",
		"int>":             "3: expected the end",
		"map<int>":         "7: expected ','",
		"char":             "4: char needs a length",
		"array<char(256)>": "6: char length 256 is not between 1 and 255",
		"decimal(2,3)":     "0: decimal scale 3",
		"decimal(x)":       "8: expected a number",
		"struct<:int>":     "7: expected a field name",
		"struct<`a:int>":   "8: the backquote is not closed",
		"uniontype<>":      "10: expected a type",

		strings.Repeat("array<", 1e5): "606: types nest more than 100 deep",
	} {
		_, err := typeinfo.Parse(name)
		var syntax *typeinfo.SyntaxError
		require.ErrorAs(t, err, &syntax)
		assert.ErrorContains(t, err, "at position "+want)
	}
}

func TestParseList(t *testing.T) {
	types, err := typeinfo.ParseList("int:decimal(5,2),struct<a:int,b:int>; string")
	require.NoError(t, err)
	assert.Equal(t, "int:decimal(5,2):struct<a:int,b:int>:string", typeinfo.FormatList(types))
	_, err = typeinfo.ParseList("int,")
	assert.ErrorContains(t, err, "expected a type")
}

func TestEqual(t *testing.T) {
	typ := typeinfo.MustParse("struct<a:array<decimal(5,2)>>")
	assert.True(t, typ.Equal(typeinfo.MustParse("struct<A:array<decimal(5,2)>>")))
	assert.False(t, typ.Equal(typeinfo.MustParse("struct<b:array<decimal(5,2)>>")))
	assert.False(t, typ.Equal(typeinfo.MustParse("struct<a:array<decimal(5,1)>>")))
}

func TestFieldIndexOfNarrowAndWideStructs(t *testing.T) {
	for _, width := range []int{4, 500} {
		fields := make([]typeinfo.Field, width)
		for i := range fields {
			fields[i] = typeinfo.Field{Name: "C" + strconv.Itoa(i/2), Type: typeinfo.Of(typeinfo.Int)}
		}
		assert.Equal(t, 2, typeinfo.StructOf(fields...).FieldIndex("c1"))
		assert.Equal(t, -1, typeinfo.StructOf(fields...).FieldIndex("c"))
	}
}

func TestWithZoneChangesACopy(t *testing.T) {
	typ, zone := typeinfo.MustParse("map<int,timestamp with local time zone>"), time.FixedZone("+01:00", 3600)
	assert.Same(t, zone, typ.WithZone(zone).Elem().Zone())
	assert.Same(t, time.UTC, typ.Zone())
}

func TestATypeIsItsNameInJSON(t *testing.T) {
	var field typeinfo.Field
	require.NoError(t, json.Unmarshal([]byte(`{"Type":"DEC(3)"}`), &field))
	text, err := json.Marshal(field.Type)
	require.NoError(t, err)
	assert.Equal(t, `"decimal(3,0)"`, string(text))
}

func FuzzParse(f *testing.F) {
	for name := range names {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, list string) {
		types, _ := typeinfo.ParseList(list)
		for _, typ := range types {
			require.True(t, typ.Equal(typeinfo.MustParse(typ.String())))
		}
	})
}

func Example() {
	t, _ := typeinfo.Parse("MAP<string, ARRAY<decimal(10,2)>>")
	fmt.Println(t, t.Elem().Kind(), t.Elem().Elem().Scale())
	_, err := typeinfo.Parse("array<itn>")
	fmt.Println(err)
	// Output:
	// map<string,array<decimal(10,2)>> array 2
	// bad type "array<itn>" at position 6: unknown type "itn"
}

func TestUnmarshalLeavesSharedTypesAlone(t *testing.T) {
	for _, shared := range []*typeinfo.Type{typeinfo.Of(typeinfo.Int), typeinfo.Of(typeinfo.Void), typeinfo.MustParse("array<int>")} {
		name := shared.String()
		require.ErrorContains(t, shared.UnmarshalText([]byte("string")), "cannot be changed")
		assert.Equal(t, name, shared.String())
	}
	var fresh typeinfo.Type
	require.NoError(t, fresh.UnmarshalText([]byte("string")))
	assert.Equal(t, typeinfo.String, fresh.Kind())
}
