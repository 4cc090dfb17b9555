package operators

import oi "github.com/miniq/miniq/objectinspector"

// A batch has so many rows, or fewer that hold so many bytes.
const batchSize, largestBatch = 64, 1 << 20

// A keyBatch takes the key and some values from each row, so that a [keyTable] can
// be searched for many keys at once. Those loops make few calls, and their cache
// misses overlap.
type keyBatch struct {
	codec keyCodec
	// filter, if set, drops rows whose key the table lacks.
	filter keyFilter
	// full is called to empty the batch.
	full func() error

	size    int
	columns []*batchColumn
	keys    []hashKey
	long    [][]byte
	numbers []int32
	arena   oi.Arena // has what the batch has copied
}

type batchColumn struct {
	get    func(row oi.Object) oi.Object
	values []oi.Object
}

// resize makes room for so many rows in an empty batch that has all its columns.
func (b *keyBatch) resize(rows int) {
	b.keys, b.long, b.numbers = make([]hashKey, rows), make([][]byte, rows), make([]int32, rows)
	for _, c := range b.columns {
		c.values = make([]oi.Object, rows)
	}
}

// keep adds a column of standard objects.
func (b *keyBatch) keep(value oi.Accessor) *batchColumn {
	c := &batchColumn{get: value.Get}
	if oi.ClassOf(value.Type()).Borrows() {
		clone := oi.Copier(value.Inspector)
		c.get = func(row oi.Object) oi.Object { return clone(&b.arena, value.Get(row)) }
	}
	b.columns = append(b.columns, c)
	return c
}

func (b *keyBatch) Push(row oi.Object) error {
	var key hashKey
	value := b.codec.get(row)
	// The first two cases are those of pack that can be inlined.
	if text := value.Bytes(); len(text) >= 8 && len(text) <= 15 {
		key = packTwoWords(text)
	} else if b.codec.isInt && !value.IsNull() {
		key = packInt(value.Int())
	} else if key = b.codec.pack(value); key.isLong() {
		b.long[b.size] = b.arena.Clone(text)
	}
	if b.filter != nil && !b.filter.mayHave(key) {
		return nil
	}
	b.keys[b.size] = key
	for _, c := range b.columns {
		value := c.get(row)
		c.values[b.size] = value
	}
	if b.size++; b.size < len(b.keys) && b.arena.Size() < largestBatch {
		return nil
	}
	return b.full()
}

func (b *keyBatch) clear() {
	b.size = 0
	b.arena.Reset()
}
