package rcfile

import (
	"errors"
	"fmt"

	"github.com/miniq/miniq/fileformat/codec"
	"github.com/miniq/miniq/fileformat/internal/syncfile"
	"github.com/miniq/miniq/writable"
)

const (
	// windowSize is how many cell lengths are decoded at a time.
	windowSize = 256
	// stride is how many of them are written at once, whatever the length of their run.
	stride = 4
)

var errLengths = errors.New("the lengths of the cells do not fit the group")

// A column is one column of the group that is being read.
type column struct {
	cells  []byte
	number int
	// The window's cell i is cells[bounds[i]:bounds[i+1]].
	bounds *[1 + windowSize + stride]uint32

	offset  uint32 // in cells, after the window
	lengths []byte // of the cells after the window
	length  uint32 // of the current run
	repeats int    // what is left of it

	start, storedSize, plainSize int
	plain                        []byte
}

// parse reads the column's part of an index.
func (c *column) parse(index []byte) (rest []byte, ok bool) {
	var lengthsSize int
	for _, size := range [...]*int{&c.storedSize, &c.plainSize, &lengthsSize} {
		if *size, index, ok = syncfile.CutCount(index); !ok {
			return nil, false
		}
	}
	if lengthsSize > len(index) {
		return nil, false
	}
	c.lengths = index[:lengthsSize]
	return index[lengthsSize:], true
}

// open prepares to read the cells, which are as the file stores them.
func (c *column) open(compression *codec.Codec, rows int) (err error) {
	if c.bounds == nil {
		c.bounds = new([1 + windowSize + stride]uint32)
	}
	c.offset, c.repeats = 0, 0
	if compression != nil {
		if c.plain, err = compression.Decompress(c.plain[:0], c.cells); err != nil {
			return err
		}
		c.cells = c.plain
		if len(c.cells) != c.plainSize {
			return fmt.Errorf("it decompresses to %d bytes, not %d", len(c.cells), c.plainSize)
		}
	}
	return c.checkLengths(rows)
}

// checkLengths makes sure that there is a length for each row, and that together
// they cover the column. After that, reading cells cannot fail.
func (c *column) checkLengths(rows int) error {
	var count, size, length int64
	lengths := c.lengths
	if len(lengths) > 0 && isRepeat(lengths) {
		return errLengths
	}
	for at := 0; at < len(lengths); {
		code, n := int64(int8(lengths[at])), 1
		if code < -112 {
			code, n = writable.ConsumeVLong(lengths[at:])
			if n == 0 || code != int64(int32(code)) {
				return errLengths
			}
		}
		var repeats int64
		length, repeats = nextRun(length, code)
		at, count, size = at+n, count+repeats, size+repeats*length
		if repeats == 0 || size > int64(c.plainSize) {
			return errLengths
		}
	}
	if count != int64(rows) || size != int64(c.plainSize) {
		return errLengths
	}
	return nil
}

func isRepeat(lengths []byte) bool {
	code, _ := writable.ConsumeVLong(lengths)
	return code < 0
}

// nextRun applies a code: a new length for one cell, or if negative more of the
// last. It has no branch, since no predictor can tell which comes next.
func nextRun(last, code int64) (length, repeats int64) {
	isRepeat := code >> 63
	return last&isRepeat | code&^isRepeat, ^code&isRepeat | 1&^isRepeat
}

// slide moves the window to the next n cells.
func (c *column) slide(n int) {
	lengths, length, repeats := c.lengths, int64(c.length), int64(c.repeats)
	bounds, offset := c.bounds, c.offset
	bounds[0] = offset
	for filled := 0; filled < n; {
		if repeats == 0 {
			code, size := int64(int8(lengths[0])), 1
			if code < -112 {
				code, size = writable.ConsumeVLong(lengths)
			}
			lengths = lengths[size:]
			length, repeats = nextRun(length, code)
		}
		ends, l := (*[stride]uint32)(bounds[1+int(uint8(filled)):]), uint32(length)
		ends[0], ends[1], ends[2], ends[3] = offset+l, offset+2*l, offset+3*l, offset+4*l
		taken := min(repeats, stride, int64(n-filled))
		filled, repeats, offset = filled+int(taken), repeats-taken, offset+uint32(taken)*l
	}
	c.lengths, c.length, c.repeats, c.offset = lengths, uint32(length), int(repeats), offset
}
