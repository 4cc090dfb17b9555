package parquet

import "encoding/binary"

// A record is a struct that is being written in Thrift's compact protocol. Each
// method adds a field, whose number must be at most 15 above the last.
type record struct {
	fields []byte
	last   int
}

func (r record) field(id int, typ wireType) record {
	return record{append(r.fields, byte(id-r.last)<<4|byte(typ)), id}
}

func (r record) with(encoded ...byte) record {
	r.fields = append(r.fields, encoded...)
	return r
}

// encoded ends the struct.
func (r record) encoded() []byte { return append(r.fields, byte(wireNone)) }

func (r record) bool(id int, value bool) record {
	if value {
		return r.field(id, wireTrue)
	}
	return r.field(id, wireFalse)
}

func (r record) int8(id, value int) record { return r.field(id, wireByte).with(byte(value)) }

func (r record) int32(id, value int) record {
	return r.field(id, wireI32).with(encodeInt(int64(int32(value)))...)
}

func (r record) int64(id int, value int64) record {
	return r.field(id, wireI64).with(encodeInt(value)...)
}

func (r record) string(id int, value string) record {
	return r.field(id, wireBytes).with(encodeString(value)...)
}

func (r record) record(id int, value record) record {
	return r.field(id, wireStruct).with(value.encoded()...)
}

// list takes items that are already encoded.
func (r record) list(id int, typ wireType, items [][]byte) record {
	r = r.field(id, wireList).with(byte(min(len(items), longList))<<4 | byte(typ))
	if len(items) >= longList {
		r.fields = binary.AppendUvarint(r.fields, uint64(len(items)))
	}
	for _, item := range items {
		r = r.with(item...)
	}
	return r
}

func encodeInt(n int64) []byte { return binary.AppendVarint(nil, n) }

func encodeString(s string) []byte { return append(binary.AppendUvarint(nil, uint64(len(s))), s...) }

// union returns the union whose member has no parameters.
func union(member int) record { return record{}.record(member, record{}) }
