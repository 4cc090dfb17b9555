package operators

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	oi "github.com/miniq/miniq/objectinspector"
)

// A hashKey stands for the key columns of a row. Most keys fit in it whole, so
// that comparing two is comparing two words. The top byte of hi says what it is:
//
//	0 to 15   that many bytes, little-endian; an integer is 8
//	nullKey   NULL
//	longKey   more bytes, kept elsewhere, whose hash is in lo
type hashKey struct{ lo, hi uint64 }

const (
	nullKey = 0xFE << 56
	longKey = 0xFF << 56
)

func (k hashKey) isLong() bool { return k.hi >= longKey }

func (k hashKey) hash(seed hashKey) uint64 {
	hi, lo := bits.Mul64(k.lo^seed.lo, k.hi^seed.hi)
	return (hi ^ lo) * 0x9E3779B97F4A7C15
}

var longKeySeed = maphash.MakeSeed()

func packKey(b []byte) hashKey {
	n := uint(len(b))
	key := hashKey{hi: uint64(n) << 56}
	switch {
	case n > 15:
		return hashKey{lo: maphash.Bytes(longKeySeed, b), hi: longKey}
	case n >= 8:
		return packTwoWords(b)
	case n >= 4:
		key.lo = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<((n-4)*8&63)
	default:
		for i, c := range b {
			key.lo |= uint64(c) << (8 * i)
		}
	}
	return key
}

func packInt(n int64) hashKey { return hashKey{lo: uint64(n), hi: 8 << 56} }

// packTwoWords takes 8 to 15 bytes.
func packTwoWords(b []byte) hashKey {
	n := uint64(len(b))
	return hashKey{lo: binary.LittleEndian.Uint64(b), hi: n<<56 | binary.LittleEndian.Uint64(b[n-8:])>>8>>((15-n)*8&63)}
}

// bytes undoes packKey, given the bytes if the key is long.
func (k hashKey) bytes(long []byte, buffer *[16]byte) []byte {
	if k.isLong() {
		return long
	}
	binary.LittleEndian.PutUint64(buffer[:], k.lo)
	binary.LittleEndian.PutUint64(buffer[8:], k.hi)
	return buffer[:k.hi>>56]
}

// A keyCodec turns a row's key columns into a hashKey and back.
type keyCodec struct {
	// get returns the columns as one value: NULL, an integer if isInt is set, or else bytes.
	get   func(row oi.Object) oi.Object
	isInt bool
	// decode puts the columns at the start of dst, as standard objects that last until its next call.
	decode func(key hashKey, long []byte, dst []oi.Object)
}

// encode also returns the key's bytes, which matter if it is long.
func (c *keyCodec) encode(row oi.Object) (hashKey, []byte) {
	value := c.get(row)
	return c.pack(value), value.Bytes()
}

func (c *keyCodec) pack(value oi.Object) hashKey {
	switch {
	case value.IsNull():
		return hashKey{hi: nullKey}
	case c.isInt:
		return packInt(value.Int())
	}
	return packKey(value.Bytes())
}

// newKeyCodec uses the key SerDe, but for the usual cases where there is no need to.
func newKeyCodec(w *Worker, encoding Encoding, keys oi.Struct) (keyCodec, error) {
	switch columns := keys.Type(); {
	case columns.NumField() == 0:
		return keyCodec{get: func(oi.Object) oi.Object { return oi.Int(0) }, isInt: true, decode: func(hashKey, []byte, []oi.Object) {}}, nil
	case columns.NumField() == 1 && oi.ClassOf(columns.Field(0).Type) == oi.IntClass:
		return keyCodec{get: keys.Field(0).Get, isInt: true, decode: func(key hashKey, _ []byte, dst []oi.Object) {
			dst[0] = oi.Null()
			if key.hi != nullKey {
				dst[0] = oi.Int(int64(key.lo))
			}
		}}, nil
	case columns.NumField() == 1 && oi.ClassOf(columns.Field(0).Type) == oi.BytesClass:
		var buffer [16]byte
		return keyCodec{get: keys.Field(0).Get, decode: func(key hashKey, long []byte, dst []oi.Object) {
			dst[0] = oi.Null()
			if key.hi != nullKey {
				dst[0] = oi.Bytes(key.bytes(long, &buffer))
			}
		}}, nil
	}
	return serializedKeyCodec(w, encoding, keys)
}

func serializedKeyCodec(w *Worker, encoding Encoding, keys oi.Struct) (keyCodec, error) {
	writer, err := encoding.newKeyWriter(keys, nil)
	if err != nil {
		return keyCodec{}, err
	}
	reader, err := encoding.newKeyReader(keys.Type(), nil)
	if err != nil {
		return keyCodec{}, err
	}
	fields := oi.Fields(reader.inspector)
	for i, field := range fields {
		fields[i] = field.Standard()
	}
	var buffer [16]byte
	return keyCodec{
		get: func(row oi.Object) oi.Object {
			b, err := writer.write(row)
			if err != nil {
				w.env.Fail(err)
			}
			return oi.Bytes(b)
		},
		decode: func(key hashKey, long []byte, dst []oi.Object) {
			row, err := reader.read(key.bytes(long, &buffer))
			if err != nil {
				w.env.Fail(err)
				return
			}
			for i, field := range fields {
				dst[i] = field.Get(row)
			}
		},
	}, nil
}
