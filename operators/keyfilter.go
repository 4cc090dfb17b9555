package operators

// A keyFilter rules out most of the short keys that a large [keyTable] lacks, from
// memory that is small enough to stay in the processor's cache. It is a Bloom
// filter that keeps each key's three bits in one word. Its hash has no seed, so
// that each run of a query reads the same fields and warns of the same faults.
type keyFilter []uint64

func newKeyFilter(t *keyTable) keyFilter {
	const keysPerWord = 6
	f := make(keyFilter, t.len()/keysPerWord+1)
	for _, key := range t.keys {
		if !key.isLong() {
			word, mask := f.place(key)
			*word |= mask
		}
	}
	return f
}

func (f keyFilter) place(key hashKey) (word *uint64, mask uint64) {
	hash := key.hash(hashKey{0x243F6A8885A308D3, 0x13198A2E03707344})
	return &f[hash>>32*uint64(len(f))>>32], 1<<(hash>>26&63) | 1<<(hash>>20&63) | 1<<(hash>>14&63)
}

func (f keyFilter) mayHave(key hashKey) bool {
	word, mask := f.place(key)
	return *word&mask == mask || key.isLong()
}
