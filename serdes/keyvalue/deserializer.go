package keyvalue

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/writable"
)

// flagValue is the value of a key that stands alone, as logfmt allows.
var flagValue = []byte("true")

type deserializer struct {
	serde.Counter
	*table
	options serde.ReadOptions
	columns []column // and then one for all unknown keys
	needed  int
	shape   shape

	row     int
	missing int // how many needed columns the row still lacks

	// These are reused, so that a row allocates nothing.
	values []oi.Object
	arena  oi.Arena
	lower  []byte
}

// A column has what was decided once about its type.
type column struct {
	index  int
	kind   typeinfo.Kind
	parse  func(text []byte) oi.Object // nil if the column is not needed
	seenIn int                         // the last row that had it
}

func (t *table) NewDeserializer(options serde.ReadOptions) (serde.Deserializer, error) {
	fields := t.rows.Type().Fields()
	d := &deserializer{table: t, options: options, columns: make([]column, len(fields)+1), values: make([]oi.Object, len(fields))}
	for i, field := range fields {
		d.columns[i] = column{index: i, kind: field.Type.Kind()}
		if options.Needs(i) {
			d.columns[i].parse = parser(field.Type, &d.arena, t.ignoresExtra)
			d.needed++
		}
	}
	if !t.ignoresExtra {
		d.needed++ // a column that never comes, so that lines are read to their ends
	}
	return d, nil
}

// Deserialize stops at the last column that is needed.
func (d *deserializer) Deserialize(blob writable.Writable) (oi.Object, error) {
	line, err := serde.Payload(blob)
	if err != nil {
		return oi.Null(), err
	}
	d.Count(len(*line))
	d.arena.Reset()
	d.row, d.missing = d.row+1, d.needed
	for rest, n := d.readFamiliar(*line, 0); d.missing > 0; rest, n = d.readFamiliar(rest, n+1) {
		if len(rest) == 0 {
			d.clearMissing(nil)
			break
		}
		if rest, err = d.readPair(rest, n); err != nil {
			return oi.Null(), err
		}
	}
	return oi.Values(d.values), nil
}

// readPair reads a line's nth pair from the start of text, and returns what follows it.
func (d *deserializer) readPair(text []byte, n int) (rest []byte, _ error) {
	end := d.keyEnd(text)
	c, known := d.lookup(text[:end])
	hasValue := end < len(text) && text[end] == d.equals
	if !known && !d.ignoresExtra && (hasValue || len(d.lower) > 0) {
		return nil, fmt.Errorf("the key %.80q is not in the table's definition, and %s is false", d.lower, ignoreExtraKey)
	}
	if !hasValue {
		if (c.kind == typeinfo.Boolean || !d.ignoresExtra) && d.claim(c) {
			d.setValue(c, flagValue, true)
		}
		d.shape.remember(n, nil, nil)
		return after(text, end), nil
	}
	d.shape.remember(n, text[:end+1], c)
	return d.readValue(text[end+1:], c), nil
}

func (d *deserializer) readValue(text []byte, c *column) (rest []byte) {
	end, closed := d.valueEnd(text, !c.kind.IsPrimitive())
	if !closed {
		d.clearMissing(text)
		return nil
	}
	if d.claim(c) {
		value, whole := d.unquote(&d.arena, text[:end])
		d.setValue(c, value, whole)
	}
	return after(text, end)
}

func (d *deserializer) setValue(c *column, text []byte, whole bool) {
	if d.values[c.index] = c.parse(text); !whole || d.values[c.index].IsNull() {
		d.refuse(c, text)
	}
}

func after(text []byte, comma int) []byte { return text[min(comma+1, len(text)):] }

func (d *deserializer) lookup(key []byte) (_ *column, known bool) {
	d.lower = d.lower[:0]
	for key = bytes.Trim(key, " "); len(key) > 0; {
		r, size := utf8.DecodeRune(key)
		d.lower, key = utf8.AppendRune(d.lower, unicode.ToLower(r)), key[size:]
	}
	if i, ok := d.columnOf[string(d.lower)]; ok {
		return &d.columns[i], true
	}
	return &d.columns[len(d.values)], false
}

// claim reports whether a column is needed and has no value yet, which it then must be given.
func (d *deserializer) claim(c *column) bool {
	if c.parse == nil || c.seenIn == d.row {
		return false
	}
	c.seenIn = d.row
	d.missing--
	return true
}

// refuse makes a column NULL. That is no fault if it has no text.
func (d *deserializer) refuse(c *column, text []byte) {
	d.values[c.index] = oi.Null()
	if len(text) > 0 {
		d.options.ReportMalformed(c.index, text)
	}
}

// clearMissing sets the columns that a line lacks to NULL. If it ended in a value
// that was not closed, they may have been in there, and so are reported.
func (d *deserializer) clearMissing(unclosed []byte) {
	for i := range d.values {
		if c := &d.columns[i]; d.claim(c) {
			d.refuse(c, unclosed)
		}
	}
}
