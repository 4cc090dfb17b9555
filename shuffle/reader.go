package shuffle

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Reader returns the records of one part in the order of their keys. Readers of
// different parts may run at the same time.
type Reader struct {
	compare func(a, b []byte) int
	ranked  bool // whether keys are in byte order, so that their ranks decide
	to      []byte
	cursors []cursor
	ranks   []rank // of their keys
	// losers is a tournament tree: each inner node has the cursor that lost there.
	losers  []int
	winner  int
	started bool
	err     error
}

// NewReader returns a Reader that stands before the part's first record.
func (s *Shuffle) NewReader(part Part) *Reader {
	r := &Reader{compare: s.compare, ranked: s.config.Compare == nil, to: part.to}
	runs := s.runs()
	share := s.config.Memory.Limit() / 8 / int64(max(len(runs), 1)*(part.last-part.first+1))
	bufferSize := int(min(max(share, 4<<10), 128<<10))
	for _, run := range runs {
		for p := part.first; p <= part.last; p++ {
			if start, end := s.span(run, p, part); start < end && r.err == nil {
				r.err = r.add(newCursor(run, start, end, bufferSize), part.from)
			}
		}
	}
	if len(r.cursors) == 0 {
		r.cursors = []cursor{{done: true}}
	}
	r.losers, r.ranks = make([]int, len(r.cursors)), make([]rank, len(r.cursors))
	for i := range r.cursors {
		r.ranks[i] = r.rank(&r.cursors[i])
	}
	r.winner = r.play(1)
	return r
}

// add moves a cursor to the first key of the part, and enters it in the tournament.
func (r *Reader) add(c cursor, from []byte) error {
	for {
		if err := c.advance(); err != nil || c.done {
			return err
		}
		if from == nil || r.compare(c.key, from) >= 0 {
			r.cursors = append(r.cursors, c)
			return nil
		}
	}
}

// play fills the tree under a node, and returns the winner there.
func (r *Reader) play(node int) int {
	if node >= len(r.cursors) {
		return node - len(r.cursors)
	}
	a, b := r.play(2*node), r.play(2*node+1)
	if r.before(b, a) {
		a, b = b, a
	}
	r.losers[node] = b
	return a
}

// A rank orders most keys without a look at their bytes. It is a key's first 15
// bytes, and then its length, or 16 for any longer key.
type rank struct{ hi, lo uint64 }

const longRank = 16

func (r *Reader) rank(c *cursor) rank {
	switch n := uint(len(c.key)); {
	case c.done:
		return rank{math.MaxUint64, math.MaxUint64}
	case !r.ranked:
		return rank{lo: longRank}
	case n < 8:
		return rank{keyPrefix(c.key) &^ 0xFF, uint64(n)}
	case n < longRank:
		return rank{binary.BigEndian.Uint64(c.key), binary.BigEndian.Uint64(c.key[n-8:])<<8<<((15-n)*8&63) | uint64(n)}
	}
	return rank{binary.BigEndian.Uint64(c.key), binary.BigEndian.Uint64(c.key[8:])&^0xFF | longRank}
}

// less is 1 or 0, to choose by without a branch that no predictor could follow.
func (a rank) less(b rank) uint64 {
	_, borrow := bits.Sub64(a.lo, b.lo, 0)
	_, borrow = bits.Sub64(a.hi, b.hi, borrow)
	return borrow
}

func (r *Reader) before(i, j int) bool {
	if r.ranks[i] != r.ranks[j] {
		return r.ranks[i].less(r.ranks[j]) == 1
	}
	a, b := &r.cursors[i], &r.cursors[j]
	if uint8(r.ranks[i].lo) == longRank {
		if order := r.compare(a.key, b.key); order != 0 {
			return order < 0
		}
	}
	return a.origin < b.origin || a.origin == b.origin && i < j
}

// Next moves to the next record, and reports whether there is one. After it
// returns false, check [Reader.Err].
func (r *Reader) Next() bool {
	if r.started && r.err == nil {
		winner := r.winner
		r.err = r.cursors[winner].advance()
		losers, ranks := r.losers, r.ranks
		ranks[winner] = r.rank(&r.cursors[winner])
		for node := (winner + len(ranks)) >> 1; node > 0; node >>= 1 {
			rival := losers[node]
			wins := ranks[rival].less(ranks[winner])
			if ranks[rival] == ranks[winner] && r.before(rival, winner) {
				wins = 1
			}
			swap := (rival ^ winner) & -int(wins)
			losers[node], winner = rival^swap, winner^swap
		}
		r.winner = winner
	}
	r.started = true
	c := &r.cursors[r.winner]
	return r.err == nil && !c.done && (r.to == nil || r.compare(c.key, r.to) < 0)
}

// Key returns the record's key, which lasts until the next call of Next.
func (r *Reader) Key() []byte { return r.cursors[r.winner].key }

// Value returns the record's value, which lasts until the next call of Next.
func (r *Reader) Value() []byte { return r.cursors[r.winner].value }

// Err returns the error that ended the reading, if any.
func (r *Reader) Err() error { return r.err }
