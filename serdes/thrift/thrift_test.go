package thrift_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/serdes/thrift"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/writable"
)

var (
	protocols = map[string]string{"binary": "org.apache.thrift.protocol.TBinaryProtocol", "compact": "org.apache.thrift.protocol.TCompactProtocol"}
	event     = serde.Properties{"thrift.idl.file": "testdata/event.thrift", "serialization.class": "org.example.Event"}
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

func columns(fields string) serde.Properties {
	return serde.PropertiesOf(typeinfo.MustParse("struct<" + fields + ">"))
}

func open(t testing.TB, protocol string, properties ...serde.Properties) serde.Encoder {
	s, err := thrift.New(serde.Properties{"serialization.format": protocols[protocol]}.With(properties...))
	require.NoError(t, err)
	return s
}

func decode(t testing.TB, s serde.SerDe, data []byte, options serde.ReadOptions) (oi.Object, error) {
	d, err := s.NewDeserializer(options)
	require.NoError(t, err)
	return d.Deserialize((*writable.Bytes)(&data))
}

func encode(t testing.TB, s serde.Encoder, row oi.Object) ([]byte, error) {
	serializer, err := s.NewSerializer(s.Inspector(), serde.WriteOptions{})
	require.NoError(t, err)
	var blob writable.Bytes
	err = serializer.Serialize(&blob, row)
	return blob, err
}

func show(t *testing.T, s serde.SerDe, data []byte) string {
	row, err := decode(t, s, data, serde.ReadOptions{})
	require.NoError(t, err)
	var cells []string
	for _, f := range oi.Fields(s.Inspector()) {
		cells = append(cells, string(oi.Printer(f.Inspector)(nil, f.Get(row))))
	}
	return strings.Join(cells, "\t")
}

func TestBothWaysWithThriftsOwnBytes(t *testing.T) {
	for protocol := range protocols {
		s, data := open(t, protocol, event), fixture(t, "event."+protocol)
		assert.Equal(t, "struct<at:bigint,ontime:boolean,late:boolean,tiny:tinyint,small:smallint,ratio:double,name:string,blob:binary,level:string,"+
			"flags:array<boolean>,many:array<int>,points:map<string,struct<x:int,y:int>>,nothing:map<int,int>,choice:uniontype<int,string>,absent:string,unnumbered:string>",
			s.Inspector().Type().String())
		assert.Equal(t, "-9223372036854775808\ttrue\tfalse\t-128\t-300\t-0.125\t广东\traw\tHIGH\t[true,false]\t[-7,-6,-5,-4,-3,-2,-1,0,1,2,3,4,5,6,7]\t"+
			`{"home":{"x":null,"y":2147483647}}`+"\t{}\t{1:\"w\"}\tNULL\t", show(t, s, data))

		row, err := decode(t, s, data, serde.ReadOptions{})
		require.NoError(t, err)
		written, err := encode(t, s, row)
		require.NoError(t, err)
		assert.Equal(t, data, written, protocol)
	}
}

func TestReadsAsHivesThriftDeserializer(t *testing.T) {
	want := strings.NewReplacer(`"five"`, "five", "\tnull\t", "\tNULL\t").Replace(string(fixture(t, "complex.tsv")))
	for protocol := range protocols {
		s := open(t, protocol, columns("aint:int,astring:string,lint:array<int>,lstring:array<string>,lintstring:array<struct<myint:int,mystring:string,underscore_int:int>>,mstringstring:map<string,string>"))
		assert.Equal(t, want, show(t, s, fixture(t, "complex."+protocol)))
	}
}

func TestDynamicSerDe(t *testing.T) {
	s, err := serde.Open("org.apache.hadoop.hive.serde2.dynamic_type.DynamicSerDe", columns("a:int,b:string,c:array<int>"))
	require.NoError(t, err)
	assert.Equal(t, "7\tab\t[1]", show(t, s, fixture(t, "dynamic.binary")))
}

func TestChoosingFields(t *testing.T) {
	for protocol := range protocols {
		data := fixture(t, "event."+protocol)
		byName := open(t, protocol, event, columns("name:varchar(1),SMALL:bigint,points:map<string,struct<y:int>>,choice:struct<word:string>"))
		assert.Equal(t, "广\t-300\t"+`{"home":{"y":2147483647}}`+"\t"+`{"word":"w"}`, show(t, byName, data))

		byID := open(t, protocol, columns("a:float,b:boolean,c:int,d:date"), serde.Properties{"thrift.field.ids": "40, 3,1,7"})
		assert.Equal(t, "-0.125\tfalse\tNULL\tNULL", show(t, byID, data))
		var malformed []string
		_, err := decode(t, byID, data, serde.ReadOptions{Malformed: func(column int, text []byte) { malformed = append(malformed, fmt.Sprintf("%d %s", column, text)) }})
		require.NoError(t, err)
		assert.Equal(t, []string{"2 a Thrift i64", "3 广东"}, malformed)
	}
}

func idl(text string) serde.Properties {
	return serde.Properties{"thrift.idl": text, "serialization.class": "A"}
}

// rewrites requires that a record reads as some text, and is written as it was.
func rewrites(t *testing.T, s serde.Encoder, data, want string) {
	assert.Equal(t, want, show(t, s, []byte(data)))
	row, err := decode(t, s, []byte(data), serde.ReadOptions{})
	require.NoError(t, err)
	written, err := encode(t, s, row)
	require.NoError(t, err)
	assert.Equal(t, data, string(written))
}

func TestUUIDs(t *testing.T) {
	const id = "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff"
	for protocol, header := range map[string]string{"binary": "\x10\x00\x01", "compact": "\x1d"} { // as libthrift 0.25 writes them
		withUUID := idl("struct A { 1: uuid id }")
		rewrites(t, open(t, protocol, withUUID), header+id+"\x00", "00112233-4455-6677-8899-aabbccddeeff")
		row, err := decode(t, open(t, protocol, withUUID, columns("id:binary")), []byte(header+id+"\x00"), serde.ReadOptions{})
		require.NoError(t, err)
		assert.Equal(t, id, string(row.Values()[0].Bytes()))
	}
}

func TestEnums(t *testing.T) {
	levels := idl("enum E { A, B = 0x10 (x = 'y'); C D = -1 } struct A { 1: list<E> e }")
	const data = "\x19\x45\x00\x20\x22\x01\x00"
	rewrites(t, open(t, "compact", levels), data, `["A","B","C","D"]`)
	rewrites(t, open(t, "compact", levels, columns("e:array<string>")), data, `["A","B","C","D"]`)
	rewrites(t, open(t, "compact", levels, columns("e:array<int>")), data, "[0,16,17,-1]")
	assert.Equal(t, "[null]", show(t, open(t, "compact", levels), []byte("\x19\x15\x02\x00")))
}

func TestTheWholeGrammar(t *testing.T) {
	s := open(t, "compact", idl(`php_namespace "a" senum S { "x", "y" } typedef string uuid
		struct A xsd_all {
			0x10: i8 & a xsd_optional xsd_nillable xsd_attrs { 1: i32 b }
			-5: i8 b, i8 c
			+1: map cpp_type "M" <S, slist> m, 2: list<uuid> cpp_type "L" l
		}`))
	rewrites(t, s, "\x03\x20\x01\x03\x09\x02\x03\x0b\x03\x7b\x00\x19\x18\x01x\x00", "1\t2\t3\t{}\t[\"x\"]")
}

func TestWritesOnlyWhatTheIDLAllows(t *testing.T) {
	union := idl("union A { 1: required i8 a, 2: required i8 b }")
	rewrites(t, open(t, "compact", union), "\x23\x07\x00", "NULL\t7")
	for want, c := range map[string]struct {
		table serde.Properties
		row   []oi.Object
	}{
		"column b: the IDL's union can hold only one": {union, []oi.Object{oi.Int(1), oi.Int(2)}},
		`column e: "Y" is not in the IDL's enum`:      {idl("enum E { X } struct A { 1: E e }"), []oi.Object{oi.String("Y")}},
		`column u: "00-11" is not a UUID`:             {idl("struct A { 1: uuid u }"), []oi.Object{oi.String("00-11")}},
	} {
		_, err := encode(t, open(t, "compact", c.table), oi.Values(c.row))
		require.ErrorContains(t, err, want)
	}
	s := open(t, "compact", idl("struct B { 1: required i8 x, 2: i8 y } struct A { 1: list<B> b }"), columns("b:array<struct<y:int>>"))
	_, err := s.NewSerializer(s.Inspector(), serde.WriteOptions{})
	require.ErrorContains(t, err, "x is required, but the table lacks it")
}

func TestDamage(t *testing.T) {
	for protocol := range protocols {
		s, data := open(t, protocol, event), fixture(t, "event."+protocol)
		for cut := range data {
			for _, needed := range [][]bool{nil, make([]bool, 16)} {
				_, err := decode(t, s, data[:cut], serde.ReadOptions{Needed: needed})
				require.ErrorContains(t, err, "byte ", "%s cut at %d", protocol, cut)
			}
		}
	}
	for data, want := range map[string]string{
		"\x0f\x00\x0a\x02\x7f\xff\xff\xff":   "more than the data holds",
		"\x07\x00\x01":                       "no Thrift type has the number 7",
		strings.Repeat("\x0c\x00\x63", 5000): "nest more than",
	} {
		_, err := decode(t, open(t, "binary", event), []byte(data), serde.ReadOptions{})
		assert.ErrorContains(t, err, want)
	}
}

func TestValuesThatThriftCannotHold(t *testing.T) {
	s := open(t, "binary", event, columns("at:bigint,tiny:int,many:array<int>"))
	for want, row := range map[string][]oi.Object{
		"column at: it is NULL, but the IDL says":     {{}, {}, {}},
		"column tiny: 128 does not fit a Thrift byte": {oi.Int(1), oi.Int(128), {}},
		"column many: a Thrift list, map or union":    {oi.Int(1), {}, oi.Values([]oi.Object{{}})},
	} {
		_, err := encode(t, s, oi.Values(row))
		assert.ErrorContains(t, err, want)
	}
}

func TestBadSchemas(t *testing.T) {
	doubling := []byte("struct A { 1: S0 a } struct S40 {}")
	for i := range 40 {
		doubling = fmt.Appendf(doubling, "struct S%d { 1: S%d a, 2: S%[2]d b }", i, i+1)
	}
	for want, p := range map[string]serde.Properties{
		"line 2: expected a name":               idl("struct A {\n 1: i32 }"),
		"line 1: unknown type B":                idl("struct A { 1: B b }"),
		"not closed":                            idl("struct A {} /* "),
		"contains itself":                       idl("struct A { 1: list<A> a }"),
		"a and b both have the id 1":            idl("struct A { 1: i32 a, 1: i32 b }"),
		"must name one of the IDL's structs":    idl("struct B {}"),
		"more than 200000 types":                idl(string(doubling)),
		"column nope: the IDL has no such":      event.With(columns("nope:int")),
		"column at: it is declared int, but is": event.With(columns("at:int")),
		"has 1 ids for 2 columns":               columns("a:int,b:int").With(serde.Properties{"thrift.field.ids": "1"}),
		"must be TBinaryProtocol":               columns("a:int").With(serde.Properties{"serialization.format": "TJSONProtocol"}),
		"declare the table's columns":           {"columns": ""},
		"missing.thrift":                        {"thrift.idl.file": "missing.thrift"},
	} {
		_, err := thrift.New(p)
		assert.ErrorContains(t, err, want)
	}
}

func TestAllocatesNothing(t *testing.T) {
	s, blob := open(t, "compact", event), writable.Bytes(fixture(t, "event.compact"))
	d, err := s.NewDeserializer(serde.ReadOptions{})
	require.NoError(t, err)
	serializer, err := s.NewSerializer(s.Inspector(), serde.WriteOptions{})
	require.NoError(t, err)
	out := s.NewBlob()
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		row, _ := d.Deserialize(&blob)
		err = serializer.Serialize(out, row)
	}))
	assert.NoError(t, err)
}

func FuzzDeserialize(f *testing.F) {
	tables := map[bool]serde.SerDe{false: open(f, "binary", event), true: open(f, "compact", event)}
	f.Add(false, fixture(f, "event.binary"))
	f.Add(true, fixture(f, "event.compact"))
	f.Fuzz(func(t *testing.T, compact bool, data []byte) {
		s := tables[compact]
		row, err := decode(t, s, data, serde.ReadOptions{})
		_, skipErr := decode(t, s, data, serde.ReadOptions{Needed: make([]bool, 16)})
		require.Equal(t, err == nil, skipErr == nil, "%v, %v", err, skipErr)
		if err == nil {
			require.NotEmpty(t, oi.Printer(s.Inspector())(nil, row))
		}
	})
}

func FuzzIDL(f *testing.F) {
	f.Add("typedef set<i8> S; enum E {} union U { 1: E e } struct A { 1: required S s = [1], map<string, U> m (a = 'b') }")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := thrift.New(serde.Properties{"thrift.idl": text, "serialization.class": "A"}); err == nil {
			_, err = decode(t, s, []byte{0}, serde.ReadOptions{})
			require.NoError(t, err)
		}
	})
}

func Example() {
	s, _ := thrift.New(serde.Properties{
		"thrift.idl":           "struct Student { 1: i32 age, 2: string name }",
		"serialization.format": "TCompactProtocol",
	})
	d, _ := s.NewDeserializer(serde.ReadOptions{})
	row, _ := d.Deserialize(&writable.Bytes{0x15, 0x0e, 0x18, 0x02, 'a', 'b', 0x00})
	fmt.Printf("%s\n", oi.Printer(s.Inspector())(nil, row))
	// Output: {"age":7,"name":"ab"}
}
