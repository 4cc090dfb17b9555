package operators

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/miniq/miniq/fileformat"
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/writable"
)

// FileSink ends a pipeline by writing its rows to files: one for each task, or
// for each stretch of a task's rows that have the same Route values.
type FileSink struct {
	// Table names the destination for EXPLAIN.
	Table string
	// Columns name the input's columns that are written, in the SerDe's order.
	Columns []string
	// Route names the columns that choose a row's file, such as partition columns.
	Route []string
	// Create starts a file for a task's rows. The route's values are borrowed.
	// Any worker may call it.
	Create func(task int, route []oi.Object) (*OutputFile, error)
}

// An OutputFile is a file for a [FileSink] to fill, and says how.
type OutputFile struct {
	io.WriteCloser
	Format  fileformat.Creator
	SerDe   serde.SerDe
	Options serde.WriteOptions
	// Done, if set, is called once the file is complete and closed.
	Done func(serde.Stats)
}

func (s *FileSink) String() string {
	if len(s.Route) == 0 {
		return "file-sink " + s.Table
	}
	return "file-sink " + s.Table + " by " + strings.Join(s.Route, ", ")
}

// Open implements [Operator].
func (s *FileSink) Open(w *Worker, input oi.Struct, next Next) (Receiver, error) {
	rows, err := narrow(input, s.Columns)
	if err != nil {
		return nil, err
	}
	route, err := narrow(input, s.Route)
	if err != nil {
		return nil, err
	}
	f := &fileWriter{sink: s, worker: w, rows: rows, copyRoute: oi.Copier(route)}
	if f.compareRoute, err = oi.Comparer(route, oi.Standard(route.Type())); err != nil {
		return nil, err
	}
	w.Defer(func() {
		if f.file != nil {
			_ = f.file.Close() // the run has failed, and the file will be thrown away
		}
	})
	_, err = next(input)
	return f, err
}

type fileWriter struct {
	sink   *FileSink
	worker *Worker
	rows   oi.Struct

	route        oi.Object
	copyRoute    func(*oi.Arena, oi.Object) oi.Object
	compareRoute func(a, b oi.Object) int

	file       *OutputFile
	buffered   *bufio.Writer
	records    fileformat.Writer
	serializer serde.Serializer
	blob       writable.Writable
}

func (f *fileWriter) Push(row oi.Object) error {
	if f.file == nil || len(f.sink.Route) > 0 && f.compareRoute(row, f.route) != 0 {
		if err := f.start(row); err != nil {
			return err
		}
	}
	if err := f.serializer.Serialize(f.blob, row); err != nil {
		return fmt.Errorf("writing %s: %w", f.sink.Table, err)
	}
	if err := f.records.Write(fileformat.Record{Value: f.blob}); err != nil {
		return fmt.Errorf("writing %s: %w", f.sink.Table, err)
	}
	return nil
}

// A batchSerializer, such as one in another process, holds rows back to work on many at once.
type batchSerializer interface {
	WriteBehind(fileformat.Writer) fileformat.Writer
}

func (f *fileWriter) start(row oi.Object) error {
	if err := f.finish(); err != nil {
		return err
	}
	f.route = f.copyRoute(nil, row)
	file, err := f.sink.Create(f.worker.task, f.route.Values())
	if err != nil {
		return err
	}
	if f.buffered == nil {
		f.buffered = bufio.NewWriterSize(nil, 256<<10)
	}
	f.file, f.blob = file, file.SerDe.NewBlob()
	f.buffered.Reset(file)
	if f.serializer, err = newSerializer(file.SerDe, f.rows, file.Options); err != nil {
		return fmt.Errorf("writing %s: %w", f.sink.Table, err)
	}
	f.records, err = file.Format.NewWriter(f.buffered, f.blob)
	if batching, ok := f.serializer.(batchSerializer); ok && err == nil {
		f.records = batching.WriteBehind(f.records)
	}
	return err
}

func (f *fileWriter) finish() error {
	file := f.file
	f.file = nil
	if file == nil {
		return nil
	}
	err := f.records.Close()
	if err == nil {
		err = f.buffered.Flush()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", f.sink.Table, err)
	}
	if file.Done != nil {
		file.Done(f.serializer.Stats())
	}
	return nil
}

func (f *fileWriter) End(boundary Boundary) error {
	if boundary == EndOfGroup {
		return nil
	}
	return f.finish()
}
