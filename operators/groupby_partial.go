package operators

import (
	"slices"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
)

const (
	mostGroups = 1 << 22
	// sizeCheckBatches is how often the table is measured against the budget.
	sizeCheckBatches = 16
)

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
	common, err := openGrouping(w, input, g.Keys, g.Aggregates, true, next)
	if err != nil {
		return nil, err
	}
	h := &hashGrouper{grouping: common, worker: w, lease: w.newLease()}
	h.table, h.full = newKeyTable(), h.takeBatch
	for _, a := range h.aggregators {
		h.keep(a.input)
	}
	h.collects = slices.ContainsFunc(h.aggregators, func(a aggregator) bool { return a.Partial.Contains(typeinfo.List) })
	h.codec, err = newKeyCodec(w, g.Encoding, common.keys)
	return h, err
}

// A hashGrouper aggregates a batch at a time.
type hashGrouper struct {
	keyBatch
	grouping
	worker   *Worker
	lease    *lease
	collects bool
	batches  uint
}

func (h *hashGrouper) takeBatch() error {
	large := h.size < batchSize
	h.settle()
	if h.batches++; (large || h.batches%sizeCheckBatches == 0) && !h.hasRoom() {
		return h.flush()
	}
	return nil
}

// settle aggregates the batch.
func (h *hashGrouper) settle() {
	groups := h.numbers[:h.size]
	h.table.number(h.keyBatch.keys[:h.size], h.long[:], groups)
	h.grow(h.table.len())
	for i, c := range h.columns {
		h.aggregators[i].takeAll(groups, c.values[:h.size])
	}
	h.clear()
}

func (h *hashGrouper) hasRoom() bool {
	size := h.table.size()
	for i := range h.aggregators {
		size += h.aggregators[i].State.Size()
	}
	return h.table.len() < mostGroups && h.lease.cover(size)
}

func (h *hashGrouper) flush() error {
	h.settle()
	for group := range h.table.len() {
		h.codec.decode(h.table.at(group), h.values)
		if err := h.emit(group); err != nil {
			return err
		}
		if err := h.worker.Tick(); err != nil {
			return err
		}
	}
	h.table.reset()
	h.reset()
	return nil
}

func (h *hashGrouper) End(boundary Boundary) error {
	// Flushing after each task makes sums of doubles and collected lists the same
	// for any number of workers. Where that would cost much, only lists get it.
	if boundary == EndOfInput || boundary == EndOfTask && (h.collects || !h.table.isLarge()) {
		if err := h.flush(); err != nil {
			return err
		}
	}
	return h.out.End(boundary)
}
