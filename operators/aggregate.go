package operators

import (
	"fmt"
	"strings"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/udf"
)

// An Aggregate is a call of an aggregate function in a group-by.
type Aggregate struct {
	// Name is that of the output column.
	Name     string
	Function *udf.Function
	Args     []Expr

	// Partial, if set, takes from each row a partial result to merge. The Args are
	// then never evaluated, and are bound to Origin, which describes the rows
	// that the partial results were made from.
	Partial Expr
	Origin  oi.Struct
}

// Merging returns the aggregate that merges a's partial results, made from such rows.
func (a Aggregate) Merging(origin oi.Struct) Aggregate {
	if a.Partial == nil {
		a.Origin = origin
	}
	a.Partial = Column(a.Name)
	return a
}

func (a Aggregate) String() string {
	return fmt.Sprintf("%s(%s) as %s", a.Function.Name, list(a.Args), a.Name)
}

// An aggregator is a bound [Aggregate].
type aggregator struct {
	udf.Aggregation
	// input gets what a row contributes, which is a partial result if merges is set.
	input  oi.Accessor
	merges bool
}

func (a Aggregate) bind(env *udf.Env, rows oi.Struct) (aggregator, error) {
	if a.Function.Aggregate == nil {
		return aggregator{}, fmt.Errorf("%s is not an aggregate function", a.Function.Name)
	}
	origin := rows
	if a.Partial != nil {
		origin = a.Origin
	}
	args, err := bindAll(env, origin, a.Args)
	if err != nil {
		return aggregator{}, err
	}
	bound, err := a.Function.Aggregate(env, args)
	if err != nil {
		return aggregator{}, err
	}
	if a.Partial == nil {
		return aggregator{Aggregation: bound, input: bound.Input}, nil
	}
	partial, err := Cast{Expr: a.Partial, To: bound.Partial}.Bind(env, rows)
	return aggregator{Aggregation: bound, input: partial.Accessor, merges: true}, err
}

func (a *aggregator) takeRow(group int, row oi.Object) {
	switch input := a.input.Get(row); {
	case input.IsNull():
	case a.merges:
		a.State.Merge(group, input)
	default:
		a.State.Add(group, input)
	}
}

// A batchAdder is an aggregator's optional shortcut for calling Add with each input that is not NULL.
type batchAdder interface {
	AddAll(groups []int32, inputs []oi.Object)
}

func (a *aggregator) takeAll(groups []int32, inputs []oi.Object) {
	take := a.State.Add
	if a.merges {
		take = a.State.Merge
	} else if batch, ok := a.State.(batchAdder); ok {
		batch.AddAll(groups, inputs)
		return
	}
	for i, input := range inputs {
		if !input.IsNull() {
			take(int(groups[i]), input)
		}
	}
}

// aggregators are those of one group-by, and so have the same groups.
type aggregators []aggregator

func bindAggregates(env *udf.Env, rows oi.Struct, aggregates []Aggregate) (bound aggregators, err error) {
	bound = make(aggregators, len(aggregates))
	for i, aggregate := range aggregates {
		if bound[i], err = aggregate.bind(env, rows); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func (all aggregators) grow(groups int) {
	for i := range all {
		all[i].State.Grow(groups)
	}
}

func (all aggregators) reset() {
	for i := range all {
		all[i].State.Reset()
	}
}

// A groupOutput forwards the rows of either kind of group-by.
type groupOutput struct {
	partial bool
	out     Receiver
	values  []oi.Object // an output row: the keys, then the aggregates
}

func openGroupOutput(keys oi.Struct, aggregates []Aggregate, bound aggregators, partial bool, next Next) (groupOutput, error) {
	fields := keys.Type().Fields()
	for i, a := range bound {
		field := typeinfo.Field{Name: aggregates[i].Name, Type: a.Result}
		if partial {
			field.Type = a.Partial
		}
		fields = append(fields, field)
	}
	out, err := next(oi.StandardStruct(typeinfo.StructOf(fields...)))
	return groupOutput{partial: partial, out: out, values: make([]oi.Object, len(fields))}, err
}

// emit forwards a group whose keys are already in g.values.
func (g *groupOutput) emit(from aggregators, group int) error {
	results := g.values[len(g.values)-len(from):]
	for i := range results {
		if state := from[i].State; g.partial {
			results[i] = state.Partial(group)
		} else {
			results[i] = state.Result(group)
		}
	}
	return g.out.Push(oi.Values(g.values))
}

func describeGrouping(name string, keys []string, aggregates []Aggregate) string {
	if len(keys) > 0 {
		name += " " + strings.Join(keys, ", ")
	}
	if len(aggregates) > 0 {
		name += ": " + list(aggregates)
	}
	return name
}
