package keyvalue

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/miniq/miniq/serde"
)

// This file is only for speed. Lines mostly have the same keys in the same order,
// so comparing with the last line's key replaces finding one and looking it up.

// A shape is the keys that earlier lines had, by position.
type shape []key

type key struct {
	text   []byte // a copy, with the equals sign; empty if there was none
	column *column
	needed bool

	// Head and tail are the text's first and last eight bytes, and mask covers a
	// shorter text. If those are not all of it, the size is one that no line has.
	head, tail, mask uint64
	size             int
	start            int // of the value in the current text
}

func (s *shape) remember(n int, text []byte, c *column) {
	const mostKeys = 1 << 14
	if n == len(*s) && n < mostKeys {
		*s = append(*s, key{})
	}
	if n >= len(*s) {
		return
	}
	k := &(*s)[n]
	*k = key{text: append(k.text[:0], text...), column: c, needed: c != nil && c.parse != nil, size: math.MaxInt / 2}
	var padded [16]byte
	if size := copy(padded[:], text); size == len(text) && size > 0 {
		k.head, k.tail, k.mask, k.size = wordAt(padded[:], 0), wordAt(padded[:], max(size-8, 0)), 1<<(8*size)-1, size
	}
}

// readFamiliar reads pairs from the nth on, for as long as they have the keys of
// the shape. It returns the rest of the text, and the number of its first pair.
func (d *deserializer) readFamiliar(text []byte, n int) (rest []byte, next int) {
	for n < len(d.shape) && d.missing > 0 && len(text) < math.MaxInt32/2 {
		size, count := d.readPlain(text, d.shape[n:])
		text, n = text[min(size, len(text)):], n+count
		if n == len(d.shape) || d.missing == 0 {
			break
		}
		k := &d.shape[n]
		if k.column == nil || !bytes.HasPrefix(text, k.text) {
			break
		}
		text, n = d.readValue(text[len(k.text):], k.column), n+1
	}
	return text, n
}

// readPlain reads pairs that end at the next comma and need no unquoting. It
// returns how many bytes and pairs those were.
func (d *deserializer) readPlain(text []byte, keys shape) (size, count int) {
	var commas [16]int32
	ends := commas[:min(len(commas), len(keys))]
	if found := serde.FindDelimiters(ends, text, d.comma); found < len(ends) {
		ends[found], ends = int32(len(text)), ends[:found+1]
	}
	count = d.countPlain(text, keys, ends)
	for i := range count {
		if k := &keys[i]; k.needed && d.claim(k.column) {
			value := text[k.start:ends[i]]
			o := k.column.parse(value)
			d.values[k.column.index] = o
			if o.IsNull() {
				d.refuse(k.column, value)
			}
		}
	}
	if count == 0 {
		return 0, 0
	}
	return int(ends[count-1]) + 1, count
}

// countPlain makes no call, so that all it needs stays in registers.
func (s *syntax) countPlain(text []byte, keys shape, ends []int32) int {
	keys, at := keys[:len(ends)], 0
	for i := range keys {
		k, end := &keys[i], int(ends[i])
		if k.start = at + k.size; k.start >= end || at+8 > len(text) || wordAt(text, at)&k.mask != k.head {
			return i
		}
		if k.size > 8 && wordAt(text, k.start-8) != k.tail || s.opens[text[k.start]] || text[end-1] == ' ' {
			return i
		}
		at = end + 1
	}
	return len(keys)
}

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }
