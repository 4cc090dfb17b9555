package operators

import (
	"fmt"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/writable"
)

// An Encoding names the SerDes of rows that are on their way between operators.
type Encoding struct {
	// Keys must make bytes whose order is that of the values, and take the
	// properties serialization.sort.order and serialization.sort.order.null, as
	// BinarySortable does.
	Keys serde.Registration
	// Values must keep every value exactly, as LazyBinary does.
	Values serde.Registration
}

// A SortKey is a column and the direction to sort it in.
type SortKey struct {
	Column     string
	Descending bool
	// NullsLast puts NULLs after all values, whatever the direction.
	NullsLast bool
}

func (k SortKey) String() string {
	text := k.Column
	if k.Descending {
		text += " desc"
	}
	switch {
	case k.NullsLast && !k.Descending:
		text += " nulls last"
	case !k.NullsLast && k.Descending:
		text += " nulls first"
	}
	return text
}

func sortColumns(keys []SortKey) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Column
	}
	return names
}

// keySerDe sorts ascending unless given an order.
func (e Encoding) keySerDe(row *typeinfo.Type, order []SortKey) (serde.SerDe, error) {
	properties := serde.PropertiesOf(row)
	for _, key := range order {
		direction, nulls := "+", "a"
		if key.Descending {
			direction = "-"
		}
		if key.NullsLast {
			nulls = "z"
		}
		properties["serialization.sort.order"] += direction
		properties["serialization.sort.order.null"] += nulls
	}
	return e.Keys.New(properties)
}

func (e Encoding) newKeyWriter(rows oi.Struct, order []SortKey) (*rowWriter, error) {
	s, err := e.keySerDe(rows.Type(), order)
	if err != nil {
		return nil, err
	}
	return newRowWriter(s, rows)
}

func (e Encoding) newKeyReader(row *typeinfo.Type, order []SortKey) (*rowReader, error) {
	s, err := e.keySerDe(row, order)
	if err != nil {
		return nil, err
	}
	return newRowReader(s)
}

func (e Encoding) newValueWriter(rows oi.Struct) (*rowWriter, error) {
	s, err := e.Values.New(serde.PropertiesOf(rows.Type()))
	if err != nil {
		return nil, err
	}
	return newRowWriter(s, rows)
}

func (e Encoding) newValueReader(row *typeinfo.Type) (*rowReader, error) {
	s, err := e.Values.New(serde.PropertiesOf(row))
	if err != nil {
		return nil, err
	}
	return newRowReader(s)
}

// A rowWriter is a serializer whose blobs are plain bytes.
type rowWriter struct {
	serializer serde.Serializer
	blob       writable.Writable
	bytes      *[]byte
}

func newSerializer(s serde.SerDe, rows oi.Struct, options serde.WriteOptions) (serde.Serializer, error) {
	encoder, ok := s.(serde.Encoder)
	if !ok {
		return nil, fmt.Errorf("the SerDe (%T) can only read", s)
	}
	return encoder.NewSerializer(rows, options)
}

func newRowWriter(s serde.SerDe, rows oi.Struct) (w *rowWriter, err error) {
	w = &rowWriter{blob: s.NewBlob()}
	if w.bytes, err = serde.Payload(w.blob); err != nil {
		return nil, err
	}
	w.serializer, err = newSerializer(s, rows, serde.WriteOptions{})
	return w, err
}

// write returns bytes that last until the next call.
func (w *rowWriter) write(row oi.Object) ([]byte, error) {
	err := w.serializer.Serialize(w.blob, row)
	return *w.bytes, err
}

// A rowReader is a deserializer whose blobs are plain bytes.
type rowReader struct {
	inspector    oi.Struct
	deserializer serde.Deserializer
	blob         writable.Writable
	bytes        *[]byte
}

func newRowReader(s serde.SerDe) (r *rowReader, err error) {
	r = &rowReader{inspector: s.Inspector(), blob: s.NewBlob()}
	if r.bytes, err = serde.Payload(r.blob); err != nil {
		return nil, err
	}
	r.deserializer, err = s.NewDeserializer(serde.ReadOptions{})
	return r, err
}

// read returns a row that borrows the record, and lasts until the next call.
func (r *rowReader) read(record []byte) (oi.Object, error) {
	*r.bytes = record
	return r.deserializer.Deserialize(r.blob)
}
