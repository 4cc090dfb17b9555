package operators

import (
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/udf"
)

// sizeCheckBatches is how often a table is measured against the budget.
const sizeCheckBatches = 16

// PartialGroupBy shrinks what goes into a [ReduceSink]. It aggregates rows in a
// hash table, and forwards each group's keys and partial results whenever memory
// runs short or the input ends. So a group may be forwarded more than once.
type PartialGroupBy struct {
	Keys       []string
	Aggregates []Aggregate
	Encoding   Encoding
}

func (g *PartialGroupBy) String() string {
	return describeGrouping("partial group-by", g.Keys, g.Aggregates)
}

// Open implements [Operator].
func (g *PartialGroupBy) Open(w *Worker, input oi.Struct, next Next) (Receiver, error) {
	keys, err := narrow(input, g.Keys)
	if err != nil {
		return nil, err
	}
	h := &hashGrouper{operator: g, input: input, worker: w}
	if h.own, err = h.newTable(w.Env(), w.newLease()); err != nil {
		return nil, err
	}
	if h.codec, err = newKeyCodec(w, g.Encoding, keys); err != nil {
		return nil, err
	}
	for _, a := range h.own.aggregators {
		h.keep(a.input)
		h.collects = h.collects || a.Partial.Contains(typeinfo.List)
	}
	h.full = h.takeBatch
	h.resize(batchSize)
	h.groupOutput, err = openGroupOutput(keys, g.Aggregates, h.own.aggregators, true, next)
	return h, err
}

// A groupTable holds groups by their keys.
type groupTable struct {
	keys        *keyTable
	aggregators aggregators
	lease       *lease
}

// A prefetcher is an aggregator's optional way to fetch the states of some groups
// ahead of their use. Some of the numbers may be of no group.
type prefetcher interface {
	PrefetchGroups(groups []int32)
}

// number finds or adds the group of each key.
func (t *groupTable) number(keys []hashKey, long [][]byte, groups []int32) {
	if t.keys.isLarge() {
		t.keys.guess(keys, groups)
		for i := range t.aggregators {
			if state, ok := t.aggregators[i].State.(prefetcher); ok {
				state.PrefetchGroups(groups[:len(keys)])
			}
		}
	}
	t.keys.number(keys, long, groups)
	t.aggregators.grow(t.keys.len())
}

func (t *groupTable) hasRoom() bool {
	const mostGroups = 1 << 22
	size := t.keys.size()
	for i := range t.aggregators {
		size += t.aggregators[i].State.Size()
	}
	return t.keys.len() < mostGroups && t.lease.cover(size)
}

// A hashGrouper aggregates a batch at a time, in a table of its own until that is
// large, and from then on through a [groupSharer] if it can.
type hashGrouper struct {
	keyBatch
	groupOutput
	operator *PartialGroupBy
	input    oi.Struct
	worker   *Worker
	collects bool // lists, whose order would suffer from sharing
	own      *groupTable
	sharer   *groupSharer
	batches  uint
}

func (h *hashGrouper) newTable(env *udf.Env, memory *lease) (*groupTable, error) {
	bound, err := bindAggregates(env, h.input, h.operator.Aggregates)
	return &groupTable{keys: newKeyTable(), aggregators: bound, lease: memory}, err
}

func (h *hashGrouper) takeBatch() error {
	heavy := h.size < len(h.keys)
	if err := h.settle(); err != nil {
		return err
	}
	if h.batches++; !heavy && h.batches%sizeCheckBatches != 0 {
		return nil
	}
	if !h.own.hasRoom() {
		return h.flush(h.own)
	}
	if h.sharer == nil && h.own.keys.isLarge() && !h.collects && h.worker.stage.workers > 1 {
		h.sharer = newGroupSharer(h)
	}
	return nil
}

// settle aggregates the batch.
func (h *hashGrouper) settle() error {
	defer h.clear()
	if h.sharer != nil {
		return h.sharer.settle()
	}
	groups := h.numbers[:h.size]
	h.own.number(h.keys[:h.size], h.long, groups)
	for i, c := range h.columns {
		h.own.aggregators[i].takeAll(groups, c.values[:h.size])
	}
	return nil
}

// flush forwards a table's groups, and empties it.
func (h *hashGrouper) flush(t *groupTable) error {
	for group := range t.keys.len() {
		key, long := t.keys.at(group)
		h.codec.decode(key, long, h.values)
		if err := h.emit(t.aggregators, group); err != nil {
			return err
		}
		if err := h.worker.Tick(); err != nil {
			return err
		}
	}
	t.keys.reset()
	t.aggregators.reset()
	return nil
}

func (h *hashGrouper) End(boundary Boundary) error {
	// Flushing after each task makes sums of doubles and collected lists the same
	// for any number of workers. Where that would cost much, only lists get it.
	if boundary == EndOfInput || boundary == EndOfTask && (h.collects || !h.own.keys.isLarge()) {
		if err := h.settle(); err != nil {
			return err
		}
		if err := h.flush(h.own); err != nil {
			return err
		}
	}
	if boundary == EndOfInput && h.sharer != nil {
		if err := h.sharer.finish(); err != nil {
			return err
		}
	}
	return h.out.End(boundary)
}
