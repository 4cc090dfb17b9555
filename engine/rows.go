package engine

import (
	"context"
	"encoding/binary"
	"iter"
	"strconv"

	"github.com/miniq/miniq/internal/session"
	"github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/serdes/lazybinary"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/writable"
)

// Rows are the result of a query, and belong to one goroutine. Read them once:
// with [Collect], [Structs] or [Rows.Records], or one by one with [Rows.Next].
// The query holds its memory until they are all read or closed, or its context ends.
type Rows struct {
	inspector    objectinspector.Struct
	deserializer serde.Deserializer
	cancel       context.CancelFunc
	warn         func(message string)

	chunks  chan []byte
	failure error // the query's, set before chunks is closed

	chunk []byte
	blob  writable.Bytes
	row   objectinspector.Object
	err   error
	ended bool
}

// transit returns the SerDe in which rows pass from the workers to their reader.
func transit(columns *typeinfo.Type) (serde.Encoder, error) {
	fields := columns.Fields()
	for i := range fields {
		fields[i].Name = strconv.Itoa(i) // a query's own names may be anything
	}
	return lazybinary.New(serde.PropertiesOf(typeinfo.StructOf(fields...)))
}

// encodeRows is an [operators.RowEncoder]. It puts each row's length before it.
func encodeRows(rows objectinspector.Struct) (func([]byte, objectinspector.Object) ([]byte, error), error) {
	s, err := transit(rows.Type())
	if err != nil {
		return nil, err
	}
	serializer, err := s.NewSerializer(rows, serde.WriteOptions{})
	var blob writable.Bytes
	return func(dst []byte, row objectinspector.Object) ([]byte, error) {
		err := serializer.Serialize(&blob, row)
		return append(binary.AppendUvarint(dst, uint64(len(blob))), blob...), err
	}, err
}

// start runs the query. Unless that fails, done is called when the query has stopped.
func (r *Rows) start(ctx context.Context, result session.Result, done func()) error {
	columns := result.Columns()
	if columns == nil {
		r.inspector, r.ended = objectinspector.NewStruct(nil, nil), true
		done()
		r.cancel()
		return nil
	}
	s, err := transit(columns)
	if err != nil {
		return err
	}
	if r.deserializer, err = s.NewDeserializer(serde.ReadOptions{}); err != nil {
		return err
	}
	names := make([]string, columns.NumField())
	for i := range names {
		names[i] = columns.Field(i).Name
	}
	r.inspector = objectinspector.NewStruct(names, objectinspector.Fields(s.Inspector()))
	r.chunks = make(chan []byte)
	go func() {
		defer close(r.chunks)
		defer done()
		r.failure = r.produce(ctx, result)
	}()
	return nil
}

func (r *Rows) produce(ctx context.Context, result session.Result) error {
	// The reader has one buffer while the other is filled, and gives it up by asking for that.
	var filling, reading []byte
	return result.Stream(encodeRows, func(chunk []byte) error {
		filling = append(filling[:0], chunk...)
		select {
		case r.chunks <- filling:
			filling, reading = reading, filling
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	})
}

// Inspector returns the inspector of each [Rows.Row]. Its type has the names and
// types of the columns, of which a statement that is not a query may have none.
func (r *Rows) Inspector() objectinspector.Struct { return r.inspector }

// Next moves to the next row, and reports whether there is one. If not, the rows
// are closed, and [Rows.Err] says whether the query failed.
func (r *Rows) Next() bool {
	for len(r.chunk) == 0 {
		if r.ended {
			return false
		}
		var more bool
		if r.chunk, more = <-r.chunks; !more {
			return r.stop(r.failure)
		}
	}
	size, n := binary.Uvarint(r.chunk)
	r.blob, r.chunk = r.chunk[n:][:size], r.chunk[n:][size:]
	var err error
	if r.row, err = r.deserializer.Deserialize(&r.blob); err != nil {
		return r.stop(err)
	}
	return true
}

// Row returns the current row, which lasts until the next call to [Rows.Next].
// To keep it, use [objectinspector.Copier].
func (r *Rows) Row() objectinspector.Object { return r.row }

// Err returns why the rows ended early, or nil.
func (r *Rows) Err() error { return r.err }

// Close stops the query, and returns once its memory and files are freed. It may
// be called at any time, and more than once.
func (r *Rows) Close() error {
	r.stop(nil)
	return nil
}

func (r *Rows) stop(err error) bool {
	if !r.ended {
		r.ended, r.err, r.chunk, r.row = true, err, nil, objectinspector.Null()
		r.cancel()
		for open := true; open; {
			_, open = <-r.chunks
		}
	}
	return false
}

// Structs reads each row into a T, as an [objectinspector.Filler] does, and then
// closes the rows. An error is the last thing that it yields.
func Structs[T any](rows *Rows) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		defer rows.Close()
		var value, zero T
		filler, err := objectinspector.NewFiller[T](rows.Inspector())
		for err == nil && rows.Next() {
			if err = filler.Fill(&value, rows.Row()); err == nil && !yield(value, nil) {
				return
			}
		}
		if err == nil {
			err = rows.Err()
		}
		if err != nil {
			yield(zero, err)
		}
	}
}

// Collect returns all of the [Structs].
func Collect[T any](rows *Rows) ([]T, error) {
	var all []T
	for value, err := range Structs[T](rows) {
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}
