package thrift

import (
	"errors"
	"fmt"
	"strconv"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/writable"
)

// maxRowMemory bounds a decoded row, in which one byte of data can stand for a struct of many NULLs.
const maxRowMemory = 1<<31 - 1

type deserializer struct {
	serde.Counter
	root    *schema
	options serde.ReadOptions
	in      input
	arena   oi.Arena
	column  int
}

func (d *deserializer) Deserialize(blob writable.Writable) (oi.Object, error) {
	data, err := serde.Payload(blob)
	if err != nil {
		return oi.Null(), err
	}
	d.in = input{compact: d.in.compact, data: *data}
	d.arena.Reset()
	row := d.fields(d.root)
	if d.in.err != nil {
		return oi.Null(), fmt.Errorf("the row is damaged, or is not in the Thrift protocol that %s names: %w", protocolKey, d.in.err)
	}
	d.Count(len(*data))
	return oi.Values(row), nil
}

func (d *deserializer) objects(n int) []oi.Object {
	if d.arena.Size() > maxRowMemory {
		d.in.fail(errors.New("the row takes more than 2 GiB when it is decoded"))
	}
	return d.arena.Objects(n)
}

// fields returns a value for each field of a struct or union.
func (d *deserializer) fields(s *schema) []oi.Object {
	values := d.objects(len(s.fields))
	likely := 0
	for wire, id := d.in.field(0); wire != wireStop; wire, id = d.in.field(id) {
		i, wanted := s.find(id, likely)
		if wanted {
			likely = i + 1
		}
		if wanted && s == d.root {
			d.column, wanted = i, d.options.Needs(i)
		}
		if wanted {
			values[i] = d.value(s.fields[i].schema, wire)
		} else {
			d.in.skip(wire, typeinfo.MaxDepth)
		}
	}
	return values
}

// value reads one that arrives with a type. As in Thrift, one of the wrong type is passed over.
func (d *deserializer) value(s *schema, wire wireType) oi.Object {
	if !s.accepts(wire) {
		d.in.skip(wire, typeinfo.MaxDepth)
		if d.in.err == nil {
			d.options.ReportMalformed(d.column, []byte("a Thrift "+wire.String()))
		}
		return oi.Null()
	}
	switch wire {
	case wireBool:
		return oi.Bool(d.in.boolean())
	case wireDouble:
		if s.typ.Kind() == typeinfo.Float {
			return oi.Float(float64(float32(d.in.double())))
		}
		return oi.Float(d.in.double())
	case wireString:
		text := d.in.bytes()
		value := s.parse(text)
		if value.IsNull() && d.in.err == nil {
			d.options.ReportMalformed(d.column, text)
		}
		return value
	case wireUUID:
		id := d.in.take(uuidSize)
		if s.typ.Kind() != typeinfo.Binary {
			id = appendUUID(d.arena.Bytes(uuidTextSize)[:0], id)
		}
		return s.parse(id)
	case wireStruct:
		if s.typ.Kind() == typeinfo.Union {
			return union(d.fields(s))
		}
		return oi.Values(d.fields(s))
	case wireList, wireSet, wireMap:
		return d.collection(s, wire)
	}
	if s.enum != nil {
		return d.symbol(s)
	}
	return oi.Int(d.in.integer(wire))
}

// symbol reads an enum's name. As in Thrift, a number that has none is NULL.
func (d *deserializer) symbol(s *schema) oi.Object {
	n := d.in.integer(wireI32)
	if name, ok := s.enum.names[n]; ok {
		return s.parse(name)
	}
	if d.in.err == nil {
		d.options.ReportMalformed(d.column, strconv.AppendInt(nil, n, 10))
	}
	return oi.Null()
}

func union(alternatives []oi.Object) oi.Object {
	for tag := range alternatives {
		if !alternatives[tag].IsNull() {
			return oi.Tagged(tag, &alternatives[tag])
		}
	}
	return oi.Null()
}

// collection drops a map's entries whose keys read as NULL.
func (d *deserializer) collection(s *schema, wire wireType) oi.Object {
	parts, size := d.in.collection(wire)
	values := d.objects(size * len(s.elems))[:0]
	for ; size > 0 && d.in.err == nil; size-- {
		first := d.value(s.elems[0], parts[0])
		if wire != wireMap {
			values = append(values, first)
		} else if value := d.value(s.elems[1], parts[1]); !first.IsNull() {
			values = append(values, first, value)
		}
	}
	return oi.Values(values)
}

// skip passes over a value that may nest so many levels.
func (in *input) skip(wire wireType, levels int) {
	if levels == 0 {
		in.fail(fmt.Errorf("values nest more than %d deep", typeinfo.MaxDepth))
		return
	}
	switch wire {
	case wireBool:
		in.boolean()
	case wireDouble:
		in.take(8)
	case wireUUID:
		in.take(uuidSize)
	case wireString:
		in.bytes()
	case wireStruct:
		for wire, id := in.field(0); wire != wireStop; wire, id = in.field(id) {
			in.skip(wire, levels-1)
		}
	case wireList, wireSet, wireMap:
		for parts, size := in.collection(wire); size > 0 && in.err == nil; size-- {
			for _, part := range parts[:wire.parts()] {
				in.skip(part, levels-1)
			}
		}
	default:
		in.integer(wire)
	}
}
