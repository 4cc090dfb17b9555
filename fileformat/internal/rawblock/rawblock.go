// Package rawblock compresses a block with no framing, as ORC and Parquet both do.
// Each function may use the memory of scratch.
package rawblock

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"
)

// Snappy never fails.
func Snappy(scratch, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(scratch[:cap(scratch)], src), nil
}

// LZ4 makes a block, not a frame.
func LZ4(scratch, src []byte) ([]byte, error) {
	room := lz4.CompressBlockBound(len(src))
	scratch = slices.Grow(scratch[:0], room)[:room]
	n, err := lz4.CompressBlock(src, scratch, nil)
	return scratch[:n], err
}

// Brotli makes a stream.
func Brotli(scratch, src []byte) ([]byte, error) {
	out := bytes.NewBuffer(scratch[:0])
	return Through(brotli.NewWriter(out), out, src)
}

// Through writes src to a compressor whose output is out, and closes it.
func Through(compressor io.WriteCloser, out *bytes.Buffer, src []byte) ([]byte, error) {
	_, err := compressor.Write(src)
	err = errors.Join(err, compressor.Close())
	return out.Bytes(), err
}
