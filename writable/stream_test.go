package writable_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/miniq/miniq/writable"
)

func TestStreamsHoldEverySample(t *testing.T) {
	all := append(samples(t, "hadoop", "edges"), sample{Class: hadoopIO + "Text", Hex: "8d030000" + strings.Repeat("61", 3<<16)})
	var file bytes.Buffer
	out := writable.NewStreamOutput(&file)
	for _, s := range all {
		out.Writable(decode(t, s.Class, s.Hex))
	}
	require.NoError(t, out.Flush())

	in := writable.NewStreamInput(iotest.OneByteReader(bytes.NewReader(file.Bytes())))
	for _, s := range all {
		w := empty(t, s.Class)
		in.Writable(w)
		require.NoError(t, in.Err())
		require.Equal(t, s.Hex, hexOf(t, w))
	}
	assert.False(t, in.More())
	assert.EqualValues(t, file.Len(), in.Offset())
	assert.Zero(t, in.Int())
	assert.ErrorIs(t, in.Err(), io.ErrUnexpectedEOF)
}

func TestStreamErrorsAreKept(t *testing.T) {
	broken := errors.New("broken")
	in := writable.NewStreamInput(io.MultiReader(strings.NewReader("\x05ab"), iotest.ErrReader(broken)))
	in.Writable(new(writable.Text))
	in.Long()
	require.ErrorIs(t, in.Err(), broken)

	r, w := io.Pipe()
	r.CloseWithError(broken)
	out := writable.NewStreamOutput(w)
	out.Int(1)
	require.ErrorIs(t, out.Flush(), broken)
}

func TestLine(t *testing.T) {
	in := writable.NewStreamInput(iotest.OneByteReader(strings.NewReader("a\r\n\nb\rc")))
	var lines []string
	for in.More() {
		lines = append(lines, string(in.Line()))
	}
	require.NoError(t, in.Err())
	assert.Equal(t, []string{"a", "", "b", "c"}, lines)
}

func TestPrimitivesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, s := rapid.Int64().Draw(t, "n"), rapid.String().Draw(t, "s")
		out := writable.NewOutput(nil)
		out.VLong(n)
		out.UTF(s)
		out.Text(s)
		data, err := out.Done()
		require.NoError(t, err)
		in := writable.NewInput(data)
		require.Equal(t, n, in.VLong())
		require.EqualValues(t, writable.VLongSize(data[0]), in.Offset())
		require.Equal(t, s, in.UTF())
		require.Equal(t, s, in.Text())
		require.False(t, in.More())
	})
}

func TestModifiedUTF8Faults(t *testing.T) {
	got, err := writable.AppendFromModifiedUTF8(nil, unhex(t, "eda0bd 61"))
	require.NoError(t, err)
	assert.Equal(t, "\uFFFDa", string(got))
	_, err = writable.AppendFromModifiedUTF8(nil, unhex(t, "61 ff"))
	require.ErrorContains(t, err, "at byte 1")
	out := writable.NewOutput(nil)
	out.UTF(strings.Repeat("\x00", 1<<15))
	require.ErrorContains(t, out.Err(), "65536 bytes is too long")
}
