package operators

import oi "github.com/miniq/miniq/objectinspector"

// FinalGroupBy makes one row of each group of a [ReduceSource]: the keys, then the
// aggregates. It holds only one group at a time.
type FinalGroupBy struct {
	Keys       []string
	Aggregates []Aggregate
	// Unfinished leaves the aggregates as partial results, for a coarser group-by to merge.
	Unfinished bool
}

func (g *FinalGroupBy) String() string {
	return describeGrouping("final group-by", g.Keys, g.Aggregates)
}

// Open implements [Operator].
func (g *FinalGroupBy) Open(w *Worker, input oi.Struct, next Next) (Receiver, error) {
	keys, err := narrow(input, g.Keys)
	if err != nil {
		return nil, err
	}
	s := &sortedGrouper{keyFields: oi.Fields(keys)}
	if s.aggregators, err = bindAggregates(w.Env(), input, g.Aggregates); err != nil {
		return nil, err
	}
	for _, key := range s.keyFields {
		s.copiers = append(s.copiers, oi.Copier(key.Inspector))
	}
	s.aggregators.grow(1)
	s.groupOutput, err = openGroupOutput(keys, g.Aggregates, s.aggregators, g.Unfinished, next)
	return s, err
}

type sortedGrouper struct {
	groupOutput
	aggregators aggregators
	keyFields   []oi.Accessor
	copiers     []func(*oi.Arena, oi.Object) oi.Object
	arena       oi.Arena
	started     bool
}

func (s *sortedGrouper) Push(row oi.Object) error {
	if !s.started {
		s.started = true
		s.arena.Reset()
		for i, key := range s.keyFields {
			s.values[i] = s.copiers[i](&s.arena, key.Get(row))
		}
	}
	for i := range s.aggregators {
		s.aggregators[i].takeRow(0, row)
	}
	return nil
}

func (s *sortedGrouper) End(boundary Boundary) error {
	if boundary != EndOfGroup {
		return s.out.End(boundary)
	}
	err := s.emit(s.aggregators, 0)
	s.started = false
	s.aggregators.reset()
	s.aggregators.grow(1)
	return err
}
