package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
)

// A wireType is the type of a value in Thrift's compact protocol.
type wireType byte

const (
	wireNone wireType = iota // also the end of a struct
	wireTrue
	wireFalse
	wireByte
	wireI16
	wireI32
	wireI64
	wireDouble
	wireBytes
	wireList
	wireSet
	wireMap
	wireStruct
	wireUUID
)

const (
	// longList, in place of a list's size, says that the size follows.
	longList       = 15
	maxThriftDepth = 32
)

var errCutShort = errors.New("the data ends too soon")

// A parser reads Thrift's compact protocol. Its caller ranges over a struct's fields
// or a list's items, and asks for the values that it wants; the rest are skipped,
// as are those of an unexpected type. After its first error it returns zeros.
type parser struct {
	data  []byte
	next  wireType // of the value that data starts with, until that is read
	depth int
	err   error
}

func newParser(data []byte) parser { return parser{data: data, next: wireStruct} }

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.data, p.next = nil, wireNone
}

func (p *parser) take(n uint64) []byte {
	if n > uint64(len(p.data)) {
		p.fail(errCutShort)
		return nil
	}
	taken := p.data[:n:n]
	p.data = p.data[n:]
	return taken
}

func (p *parser) byte() byte {
	if b := p.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (p *parser) uvarint() uint64 {
	value, err := takeUvarint(&p.data)
	if err != nil {
		p.fail(err)
	}
	return value
}

func takeUvarint(data *[]byte) (uint64, error) {
	value, n := binary.Uvarint(*data)
	if n == 0 {
		return 0, errCutShort
	} else if n < 0 {
		return 0, errors.New("a number is over 64 bits long")
	}
	*data = (*data)[n:]
	return value, nil
}

func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// accept reports whether the next value has a type in a range, and if so leaves it to the caller.
func (p *parser) accept(first, last wireType) bool {
	if p.next < first || p.next > last {
		return false
	}
	p.next = wireNone
	return true
}

func (p *parser) bool() bool { return p.next == wireTrue }

func (p *parser) int64() int64 {
	if p.accept(wireByte, wireByte) {
		return int64(int8(p.byte()))
	} else if p.accept(wireI16, wireI64) {
		return unzigzag(p.uvarint())
	}
	return 0
}

// count reads a 32-bit number that cannot be negative.
func (p *parser) count() int {
	n := p.int64()
	if n < 0 || n > math.MaxInt32 {
		p.fail(fmt.Errorf("a count or size is %d", n))
		return 0
	}
	return int(n)
}

func (p *parser) bytes() []byte {
	if !p.accept(wireBytes, wireBytes) {
		return nil
	}
	return p.take(p.uvarint())
}

// fields yields the numbers of a struct's fields. The loop must not be left early.
func (p *parser) fields() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !p.accept(wireStruct, wireStruct) {
			return
		}
		for id := p.nextField(0); p.next != wireNone && yield(id); id = p.nextField(id) {
			p.skip()
		}
	}
}

func (p *parser) nextField(last int) int {
	header := p.byte()
	if p.next = wireType(header & 15); header>>4 == 0 && p.next != wireNone {
		return int(unzigzag(p.uvarint()))
	}
	return last + int(header>>4)
}

// items yields once for each item of a list. The loop must not be left early.
func (p *parser) items() func(yield func() bool) {
	return func(yield func() bool) {
		if !p.accept(wireList, wireSet) {
			return
		}
		header := p.byte()
		size := uint64(header >> 4)
		if size == longList {
			size = p.uvarint()
		}
		for ; size > 0 && p.startItem(header&15) && yield(); size-- {
			p.skip()
		}
	}
}

// startItem makes sure that an item takes at least a byte, so that a damaged size soon fails.
func (p *parser) startItem(typ byte) bool {
	p.next = max(wireType(typ), wireByte)
	if len(p.data) == 0 {
		p.fail(errCutShort)
	}
	return p.err == nil
}

// member returns which field of a union is set, and skips its value.
func (p *parser) member() (id int) {
	for field := range p.fields() {
		id = field
	}
	return id
}

// skip passes over the next value, unless it has been read.
func (p *parser) skip() {
	switch p.next {
	case wireNone, wireTrue, wireFalse:
	case wireByte, wireI16, wireI32, wireI64:
		p.int64()
	case wireDouble:
		p.take(8)
	case wireUUID:
		p.take(16)
	case wireBytes:
		p.bytes()
	case wireList, wireSet, wireMap, wireStruct:
		p.skipContainer()
	default:
		p.fail(fmt.Errorf("a value has the unknown type %d", p.next))
	}
	p.next = wireNone
}

func (p *parser) skipContainer() {
	if p.depth++; p.depth > maxThriftDepth {
		p.fail(fmt.Errorf("values nest over %d deep", maxThriftDepth))
	}
	switch p.next {
	case wireStruct:
		p.member()
	case wireList, wireSet:
		p.items()(func() bool { return true })
	case wireMap:
		p.skipMap()
	}
	p.depth--
}

func (p *parser) skipMap() {
	size := p.uvarint()
	if size == 0 {
		return
	}
	for types := p.byte(); size > 0 && p.startItem(types>>4); size-- {
		p.skip()
		p.startItem(types & 15)
		p.skip()
	}
}
