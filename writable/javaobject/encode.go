package javaobject

import (
	"fmt"
	"math"
	"reflect"

	"github.com/miniq/miniq/writable"
)

// AppendTo implements [writable.Writable] for null, strings and boxed primitives.
func (v *Value) AppendTo(dst []byte) ([]byte, error) {
	out := writable.NewOutput(dst)
	out.Byte(tagReset)
	switch data := v.Data.(type) {
	case nil:
		out.Byte(tagNull)
	case string:
		writeString(out, data)
	default:
		b, ok := boxes[reflect.TypeOf(data)]
		if !ok {
			return dst, fmt.Errorf("only strings and boxed primitives are written in Java's serialization, not a Go %T", data)
		}
		b.write(out, data)
	}
	return out.Done()
}

func writeString(out *writable.Output, s string) {
	text := writable.AppendModifiedUTF8(nil, s)
	if len(text) <= math.MaxUint16 {
		out.Byte(tagString)
		out.Short(int16(len(text)))
	} else {
		out.Byte(tagLongString)
		out.Long(int64(len(text)))
	}
	out.Raw(text)
}

func (b box) write(out *writable.Output, data any) {
	out.Byte(tagObject)
	writeClassStart(out, b.class, b.uid, 1)
	out.Byte(int8(b.code))
	out.UTF("value")
	out.Byte(tagEndBlock)
	if b.isNumber {
		writeClassStart(out, numberClass, numberUID, 0)
		out.Byte(tagEndBlock)
	}
	out.Byte(tagNull)
	switch data := data.(type) {
	case bool:
		out.Boolean(data)
	case int8:
		out.Byte(data)
	case writable.Char:
		out.Short(int16(data))
	case int16:
		out.Short(data)
	case int32:
		out.Int(data)
	case int64:
		out.Long(data)
	case float32:
		out.Float(data)
	case float64:
		out.Double(data)
	}
}

func writeClassStart(out *writable.Output, name string, uid uint64, fields int16) {
	out.Byte(tagClassDesc)
	out.UTF(name)
	out.Long(int64(uid))
	out.Byte(flagSerializable)
	out.Short(fields)
}
