package operators

import (
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/udf"
)

const (
	// Frames up to this long are simply aggregated anew when their start moves.
	shortFrame = 16
	// suffixBlock is how many suffixes of a frame are kept at once.
	suffixBlock = 1024
)

// A frameAggregator computes an aggregate over each row's frame.
//
// While the frame's start stays, new rows are added to one state. When it moves,
// the frame is cut at a row, middle: what is after it is added to that state as
// before, and for what is before it, the partial result of every suffix is worked
// out once. Each row then costs a few steps, however long its frame is.
type frameAggregator struct {
	rows *rowCursor
	// tail has the rows from middle to end. block has the suffixes that start in
	// one block of rows, blocks has those that start at each block, and merged is scratch.
	tail, block, blocks, merged aggregator
	middle, end                 int
	blockNumber                 int  // of the suffixes in block, counted back from middle
	mergeable                   bool // partial results are small, and may be combined

	// For a distinct aggregate: the inputs that tail has.
	seen  *keyTable
	codec keyCodec
}

func bindWindowAggregate(p partition, call WindowCall) (windowColumn, error) {
	startOf, endOf, err := p.edges(call.Frame)
	if err != nil {
		return windowColumn{}, err
	}
	f := &frameAggregator{}
	if f.rows, err = p.newCursor(); err != nil {
		return windowColumn{}, err
	}
	for _, a := range []*aggregator{&f.tail, &f.block, &f.blocks, &f.merged} {
		if *a, err = (Aggregate{Function: call.Function, Args: call.Args}).bind(p.worker.Env(), p.inspector()); err != nil {
			return windowColumn{}, err
		}
	}
	f.mergeable = !call.Distinct && !f.tail.Partial.Contains(typeinfo.List) && !f.tail.Partial.Contains(typeinfo.Map)
	if call.Distinct {
		if f.codec, err = argumentCodec(p, call.Args); err != nil {
			return windowColumn{}, err
		}
		f.seen = newKeyTable()
	}
	var result oi.Object
	var lastStart, lastEnd int
	return windowColumn{inspector: oi.Standard(f.tail.Result), value: func(row int) oi.Object {
		start := startOf(row)
		end := max(start, endOf(row))
		if row == 0 {
			f.restartAt(start)
		}
		if row == 0 || start != lastStart || end != lastEnd {
			result, lastStart, lastEnd = f.over(start, end), start, end
		}
		return result
	}}, nil
}

func argumentCodec(p partition, exprs []Expr) (keyCodec, error) {
	args, err := bindAll(p.worker.Env(), p.inspector(), exprs)
	if err != nil {
		return keyCodec{}, err
	}
	names, fields := make([]string, len(args)), make([]oi.Accessor, len(args))
	for i, arg := range args {
		names[i], fields[i] = "argument", arg.Accessor
	}
	return newKeyCodec(p.worker, p.encoding, oi.NewStruct(names, fields))
}

func restart(state udf.Aggregator, groups int) {
	state.Reset()
	state.Grow(groups)
}

func (f *frameAggregator) restartAt(row int) {
	restart(f.tail.State, 1)
	f.middle, f.end = row, row
	if f.seen != nil {
		f.seen.reset()
	}
}

func (f *frameAggregator) over(start, end int) oi.Object {
	if start > f.middle {
		if f.mergeable && end-start > shortFrame {
			f.restartAt(end)
			f.summarizeBlocks(start)
		} else {
			f.restartAt(start)
		}
	}
	for ; f.end < end; f.end++ {
		if row := f.rows.at(f.end); !row.IsNull() && f.isNew(row) {
			f.tail.takeRow(0, row)
		}
	}
	if start == f.middle {
		return f.tail.State.Result(0)
	}
	suffix := f.suffix(start) // first, since it uses the scratch state too
	restart(f.merged.State, 1)
	mergePartial(f.merged.State, 0, suffix)
	mergePartial(f.merged.State, 0, f.tail.State.Partial(0))
	return f.merged.State.Result(0)
}

func (f *frameAggregator) isNew(row oi.Object) bool {
	if f.seen == nil {
		return true
	}
	key, long := f.codec.encode(row)
	found := f.seen.find(key, long) != noKey
	if !found {
		f.seen.add(key, long)
	}
	return !found
}

func mergePartial(state udf.Aggregator, group int, partial oi.Object) {
	if !partial.IsNull() {
		state.Merge(group, partial)
	}
}

// summarizeBlocks makes group b of blocks the b whole blocks of rows before middle.
func (f *frameAggregator) summarizeBlocks(start int) {
	whole := (f.middle - start - 1) / suffixBlock
	restart(f.blocks.State, whole+1)
	for b := 1; b <= whole; b++ {
		first := f.middle - b*suffixBlock
		for i := first; i < first+suffixBlock; i++ {
			f.takeRow(&f.blocks, b, i)
		}
		f.extend(f.blocks.State, b, f.blocks.State.Partial(b-1))
	}
	f.blockNumber = -1
}

// suffix returns the partial result of the rows from start to middle.
func (f *frameAggregator) suffix(start int) oi.Object {
	number, place := (f.middle-start-1)/suffixBlock, (f.middle-start-1)%suffixBlock
	if number != f.blockNumber {
		f.blockNumber = number
		restart(f.block.State, place+1)
		for i := range place + 1 {
			f.takeRow(&f.block, i, start+place-i)
			if i == 0 {
				mergePartial(f.block.State, i, f.blocks.State.Partial(number))
			} else {
				f.extend(f.block.State, i, f.block.State.Partial(i-1))
			}
		}
	}
	return f.block.State.Partial(place)
}

// extend merges a state's own partial result into another of its groups. It goes
// by way of the scratch state, since a result need not outlast its maker's next call.
func (f *frameAggregator) extend(state udf.Aggregator, group int, own oi.Object) {
	restart(f.merged.State, 1)
	mergePartial(f.merged.State, 0, own)
	mergePartial(state, group, f.merged.State.Partial(0))
}

func (f *frameAggregator) takeRow(a *aggregator, group, i int) {
	if row := f.rows.at(i); !row.IsNull() {
		a.takeRow(group, row)
	}
}
