package json

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
)

// structDecoder only checks the syntax of the fields that are not needed. Nil means all are.
func (d *dialect) structDecoder(t *typeinfo.Type, needed []bool) decoder {
	o := &objectDecoder{dialect: d, fields: make([]decoder, t.NumField()), primitives: make([]converter, t.NumField()), byKey: d.keysOf(t), byName: map[string][]int{}}
	for i, field := range t.Fields() {
		if d.dotsInKeys {
			o.byName[strings.ToLower(field.Name)] = []int{i}
		}
		switch {
		case needed != nil && !needed[i]:
		case field.Type.Kind().IsPrimitive():
			o.primitives[i] = d.primitive(field.Type)
			o.fields[i] = tokenDecoder(o.primitives[i])
		default:
			o.fields[i] = d.decoder(field.Type)
		}
	}
	other := tokenDecoder(d.mismatch(t))
	if d.openX {
		other = bracketed('[', o.decodeByPosition, other)
	}
	return bracketed('{', o.decode, other)
}

// keysOf returns the fields that each key fills.
func (d *dialect) keysOf(t *typeinfo.Type) map[string][]int {
	byKey := make(map[string][]int, t.NumField())
	for i, field := range t.Fields() {
		key := d.keyOf(strings.ToLower(field.Name))
		byKey[key] = append(byKey[key], i)
	}
	for i := range t.NumField() {
		for _, key := range []string{"_col" + strconv.Itoa(i), strconv.Itoa(i)} {
			if d.hive && byKey[key] == nil {
				byKey[key] = []int{i}
			}
		}
	}
	return byKey
}

// appendKey appends the form in which keys are matched.
func (d *dialect) appendKey(dst, key []byte) []byte {
	if d.caseSensitive {
		return append(dst, key...)
	}
	return appendLower(dst, key)
}

func appendLower(dst, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if lower := unicode.ToLower(r); lower != r {
			dst = utf8.AppendRune(dst, lower)
		} else {
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

type objectDecoder struct {
	*dialect
	fields     []decoder // nil for those that are not needed
	primitives []converter
	byKey      map[string][]int
	byName     map[string][]int // for keys with dots
	members    []member
	key        []byte
}

// A member is what the last object had at one position. Objects in a file mostly
// have the same keys in the same order, so one comparison replaces scanning a key
// and looking it up.
type member struct {
	lead   []byte // from the end of the value before, or the brace, up to this value
	fields []int  // the needed ones that the value goes to
	dotted bool   // its key has dots for underscores, and so gives way to any other

	// For scanFamiliar: the lead's first and last eight bytes, and a mask that covers
	// a shorter lead. The mask is 0, and so nothing matches, if more is needed.
	head, tail, mask uint64
	tailAt           int
	convert          converter // nil if there are no fields
	start, end       int       // of the value that it found
}

func (o *objectDecoder) decode(r *reader, start int) (oi.Object, int) {
	values := r.arena.Objects(len(o.fields))
	first, more := r.open(start, '}')
	if !more {
		return oi.Values(values), first
	}
	const mostUnknownKeys = 1000 // the rest share one member
	for at, n := start, 0; ; n++ {
		if r.inWindow && n < len(o.members) && o.members[n].mask != 0 {
			if at, n = o.decodeFamiliar(r, values, at, n); r.peek(at) == '}' && at != start {
				r.depth--
				return oi.Values(values), at + 1
			}
		}
		if n = min(n, len(values)+mostUnknownKeys); n == len(o.members) {
			o.members = append(o.members, member{head: 1})
		}
		m := &o.members[n]
		if len(m.lead) > 0 && bytes.HasPrefix(r.text[at:], m.lead) {
			at = r.space(at + len(m.lead))
		} else if at == start {
			at = o.learn(r, m, at, first)
		} else if key, more := r.next(at, '}'); more {
			at = o.learn(r, m, at, key)
		} else {
			return oi.Values(values), key
		}
		if len(m.fields) == 0 {
			at = r.value(at)
			continue
		}
		valueStart := at
		for _, i := range m.fields {
			if m.dotted && !values[i].IsNull() {
				at = r.value(valueStart)
			} else {
				values[i], at = o.decodeField(r, i, valueStart)
			}
		}
	}
}

// learn makes m the member whose lead and key start at those indexes, and passes them.
func (o *objectDecoder) learn(r *reader, m *member, lead, key int) int {
	text, escaped, end := r.key(key)
	o.key = o.appendKey(o.key[:0], r.stringToken(text, escaped).text)
	fields, known := o.byKey[string(o.key)]
	if m.dotted = o.dotsInKeys && bytes.IndexByte(o.key, '.') >= 0 && !known; m.dotted {
		for i, c := range o.key {
			if c == '.' {
				o.key[i] = '_'
			}
		}
		fields = o.byName[string(o.key)]
	}
	if !known && o.refuseUnknownKeys {
		r.enter(-1) // a row's own key is in no column
		r.fail(fmt.Errorf("the key %.80q is not in the table's definition, and %s is false", text, ignoreExtraKey))
	}
	if r.err != nil {
		return len(r.text)
	}
	m.lead = append(m.lead[:0], r.text[lead:end]...)
	m.fields = slices.DeleteFunc(append(m.fields[:0], fields...), func(i int) bool { return o.fields[i] == nil })

	m.head, m.mask, m.convert = 1, 0, nil
	if len(m.fields) == 1 && !m.dotted {
		m.convert = o.primitives[m.fields[0]]
	}
	var padded [16]byte
	if size := copy(padded[:], m.lead); size == len(m.lead) && (len(m.fields) == 0 || m.convert != nil) {
		m.tailAt, m.mask = max(size-8, 0), 1<<(8*size)-1
		m.head, m.tail = binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[m.tailAt:])
	}
	return end
}

// decodeFamiliar is a shortcut for the members from the nth on. It returns where
// and at which member it stopped.
func (o *objectDecoder) decodeFamiliar(r *reader, values []oi.Object, at, n int) (int, int) {
	members := o.members[n:]
	if members = members[:r.window.scanFamiliar(members, at)]; len(members) == 0 {
		return at, n
	}
	for i := range members {
		if m := &members[i]; m.convert != nil {
			t := token{text: r.text[m.start:m.end], first: r.text[m.start]}
			if t.isString() {
				t.text = t.text[1 : len(t.text)-1]
			}
			r.enter(m.fields[0])
			values[m.fields[0]] = m.convert(r, t)
		}
	}
	return members[len(members)-1].end, n + len(members)
}

func (o *objectDecoder) decodeField(r *reader, i, at int) (oi.Object, int) {
	r.enter(i)
	return o.fields[i](r, at)
}

// decodeByPosition reads a struct from an array.
func (o *objectDecoder) decodeByPosition(r *reader, at int) (oi.Object, int) {
	values := r.arena.Objects(len(o.fields))
	at, more := r.open(at, ']')
	for i := 0; more; i++ {
		if i < len(values) && o.fields[i] != nil {
			values[i], at = o.decodeField(r, i, at)
		} else {
			at = r.value(at)
		}
		at, more = r.next(at, ']')
	}
	return oi.Values(values), at
}
