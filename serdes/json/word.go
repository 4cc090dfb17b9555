package json

import (
	"encoding/binary"
	"math/bits"
)

// Strings and numbers are searched eight bytes at a time, with arithmetic that
// sets the top bit of the first byte that is wanted.
const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// endsOfPlain finds quotes, backslashes and control characters.
func endsOfPlain(word uint64) uint64 {
	// With this bit flipped, a quote comes straight after the control characters.
	quoteOrControl, backslash := word^0x02*eachByte-0x21*eachByte, word^'\\'*eachByte-eachByte
	return (quoteOrControl | backslash) &^ word & topBits
}

// plain passes the characters that stand for themselves in a string.
func plain(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if found := endsOfPlain(binary.LittleEndian.Uint64(text[at : at+8])); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

func digits(text []byte, at int) int {
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}

const windowSize = 1 << 14

// A window is a copy of a short line, with zeros after it. Its size lets the
// compiler drop the bounds checks that are otherwise half of the work.
type window [windowSize + 16]byte

// load reports whether the line fits.
func (w *window) load(line []byte) bool {
	if len(line) >= windowSize-16 {
		return false
	}
	*(*[16]byte)(w[copy(w[:], line):]) = [16]byte{}
	return true
}

func (w *window) byteAt(at int) byte { return w[at&(windowSize-1)] }

func (w *window) wordAt(at int) uint64 {
	return binary.LittleEndian.Uint64(w[at&(windowSize-1):][:8])
}

// scanFamiliar passes members for as long as they have the leads that they had
// before, and values that are strings with no escapes or numbers with no exponent.
// It notes where each value is, and returns how many there were.
func (w *window) scanFamiliar(members []member, at int) int {
	for n := range members {
		m := &members[n]
		if w.wordAt(at)&m.mask != m.head || w.wordAt(at+m.tailAt)&m.mask != m.tail {
			return n
		}
		at += len(m.lead)
		m.start = at
		if w.byteAt(at) == '"' {
			at++
			found := endsOfPlain(w.wordAt(at))
			for ; found == 0; found = endsOfPlain(w.wordAt(at)) {
				at += 8
			}
			if at += bits.TrailingZeros64(found)>>3 + 1; w.byteAt(at-1) != '"' {
				return n
			}
			m.end = at
			continue
		}
		if w.byteAt(at) == '-' {
			at++
		}
		end := w.digits(at)
		if end == at || w.byteAt(at) == '0' && end > at+1 {
			return n
		}
		if w.byteAt(end) == '.' {
			at = end + 1
			end = w.digits(at)
		}
		if end == at || w.byteAt(end)|0x20 == 'e' {
			return n
		}
		m.end, at = end, end
	}
	return len(members)
}

func (w *window) digits(at int) int {
	for ; ; at += 8 {
		values := w.wordAt(at) ^ '0'*eachByte
		if found := (values + (0x80-10)*eachByte | values) & topBits; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
}
