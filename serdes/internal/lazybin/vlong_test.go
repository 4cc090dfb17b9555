package lazybin

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/writable"
)

func TestVLongAgreesWithWritable(t *testing.T) {
	for lead := range 256 {
		for _, tail := range []string{"\x00\x00\x00\x00\x00\x00\x00\x00", "\x81\x02\xf3\x04\xa5\x06\x07\xff"} {
			data := append([]byte{byte(lead)}, tail...)
			want, size := writable.ConsumeVLong(data)
			require.Equal(t, want, VLong(data[:size]), "%x", data[:size])
			require.True(t, IsVLong(data[:size]))
		}
	}
}
