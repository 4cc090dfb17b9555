package orc

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/miniq/miniq/decimal"
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
)

// maxBoundLength is how much of a string the statistics hold.
const maxBoundLength = 1024

// statistics describe a column's stored values in a batch, row group, stripe or file.
type statistics struct {
	count    int64
	hasNull  bool
	min, max oi.Object // NULL if there are no values, or only NaNs; for arrays and maps, of their lengths
	// sum is of integers, decimals, booleans or lengths.
	sum        decimal.Value
	overflowed bool
	floatSum   float64
}

func (s *statistics) add(value decimal.Value) {
	var ok bool
	s.sum, ok = s.sum.Add(value)
	s.overflowed = s.overflowed || !ok
}

// merge keeps the bounds of other, whose bytes must not change.
func (s *statistics) merge(other statistics, compare func(a, b oi.Object) int) {
	s.count += other.count
	s.hasNull = s.hasNull || other.hasNull
	s.add(other.sum)
	s.overflowed = s.overflowed || other.overflowed
	s.floatSum += other.floatSum
	if other.min.IsNull() {
		return
	}
	if s.min.IsNull() || compare(other.min, s.min) < 0 {
		s.min = other.min
	}
	if s.max.IsNull() || compare(other.max, s.max) > 0 {
		s.max = other.max
	}
}

func (s *statistics) encode(t *typeinfo.Type) message {
	m := message{}.withNumber(statsCount, s.count)
	sum, exact := s.sum.Int64()
	var typed message
	switch kind := t.Kind(); {
	case kind == typeinfo.Boolean:
		m = m.withBytes(statsBoolean, typed.withNumbers(statsTrueCount, sum))
	case kind == typeinfo.Binary:
		m = m.withBytes(statsBinary, typed.withSigned(statsBinarySum, sum))
	case kind.IsInteger():
		typed = s.integerBounds()
		if exact {
			typed = typed.withSigned(statsSum, sum)
		}
		m = m.withBytes(statsInteger, typed)
	case kind == typeinfo.Date:
		m = m.withBytes(statsDate, s.integerBounds())
	case kind.IsText():
		m = m.withBytes(statsString, s.stringBounds().withSigned(statsSum, sum))
	case kind == typeinfo.Decimal:
		m = m.withBytes(statsDecimal, s.decimals(t.Scale()))
	case kind.IsNumeric():
		m = m.withBytes(statsDouble, s.floatBounds().withFixed(statsSum, math.Float64bits(s.floatSum)))
	case kind.IsPrimitive():
		m = m.withBytes(statsTimestamp, s.timestampBounds())
	case kind == typeinfo.List || kind == typeinfo.Map: // Java cannot merge files that lack these
		if s.count > 0 {
			typed = typed.withNumber(statsMin, s.min.Int()).withNumber(statsMax, s.max.Int())
		}
		m = m.withBytes(statsCollection, typed.withNumber(statsSum, sum))
	}
	return m.withNumber(statsHasNull, bit(s.hasNull))
}

func (s *statistics) integerBounds() (m message) {
	if s.count == 0 {
		return nil
	}
	return m.withSigned(statsMin, s.min.Int()).withSigned(statsMax, s.max.Int())
}

func (s *statistics) floatBounds() (m message) {
	if s.count == 0 {
		return nil
	}
	low, high := s.min.Float(), s.max.Float()
	if s.min.IsNull() {
		low, high = math.NaN(), math.NaN()
	}
	return m.withFixed(statsMin, math.Float64bits(low)).withFixed(statsMax, math.Float64bits(high))
}

func (s *statistics) decimals(scale int) (m message) {
	text := trimmedDecimal(scale)
	if s.count > 0 {
		m = m.withBytes(statsMin, text(s.min).Bytes())
		m = m.withBytes(statsMax, text(s.max).Bytes())
	}
	if !s.overflowed {
		m = m.withBytes(statsSum, text(oi.Decimal(s.sum)).Bytes())
	}
	return m
}

// timestampBounds has milliseconds, and one more than the nanoseconds after them.
func (s *statistics) timestampBounds() (m message) {
	if s.count == 0 {
		return nil
	}
	low, lowNanos := s.min.Time()
	high, highNanos := s.max.Time()
	return m.withSigned(statsMinUTC, low*1e3+int64(lowNanos/nanosPerMilli)).
		withSigned(statsMaxUTC, high*1e3+int64(highNanos/nanosPerMilli)).
		withNumber(statsMinNanos, int64(lowNanos%nanosPerMilli)+1).
		withNumber(statsMaxNanos, int64(highNanos%nanosPerMilli)+1)
}

// stringBounds repeats an inexact bound as the minimum or maximum. Readers as old as
// Hive 3's know only those fields, and without them take the values for NULLs.
func (s *statistics) stringBounds() (m message) {
	if s.count == 0 {
		return nil
	}
	low, high := validPrefix(s.min.Bytes(), maxBoundLength), s.max.Bytes()
	if len(low) < len(s.min.Bytes()) {
		m = m.withBytes(statsLowerBound, low)
	}
	if len(high) > maxBoundLength {
		high = successor(validPrefix(high, maxBoundLength))
		m = m.withBytes(statsUpperBound, high)
	}
	return m.withBytes(statsMin, low).withBytes(statsMax, high)
}

// validPrefix returns at most n bytes, all UTF-8. Java reads any other byte as
// U+FFFD, which would raise a minimum.
func validPrefix(text []byte, n int) []byte {
	end := 0
	for end < len(text) {
		r, size := utf8.DecodeRune(text[end:])
		if r == utf8.RuneError && size == 1 || end+size > n {
			break
		}
		end += size
	}
	return text[:end]
}

// successor returns a text that sorts after all those that start with prefix.
func successor(prefix []byte) []byte {
	for end := len(prefix); end > 0; {
		last, size := utf8.DecodeLastRune(prefix[:end])
		end -= size
		if utf8.ValidRune(last + 1) {
			return utf8.AppendRune(bytes.Clone(prefix[:end]), last+1)
		}
	}
	return bytes.Repeat([]byte{0xff}, maxBoundLength) // no UTF-8 is greater
}
