package fileformat

import (
	"slices"

	"github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
)

// An Op is the test that a [Predicate] makes. More may be added, so a format
// ignores one that it does not know, or asks [Predicate.MayMatch].
type Op uint8

// The tests. In is also equality, with one value.
const (
	In Op = iota
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	IsNull
	IsNotNull
)

// A Predicate tests one primitive column against constants.
type Predicate struct {
	Column int
	// Type is the column's type in the table, and so that of the Values.
	Type *typeinfo.Type
	Op   Op
	// Values are not NULL. IsNull and IsNotNull have none, and the comparisons have one.
	Values []objectinspector.Object
}

// A Range is what a file's statistics say of a column in some of its rows.
type Range struct {
	// Min and Max bound the values, in the predicate's type. Each is NULL if unknown.
	Min, Max objectinspector.Object
	// NoNulls and AllNulls are set only where that is known.
	NoNulls, AllNulls bool
}

// MayMatch reports whether a row in the range could satisfy the predicate.
func (p Predicate) MayMatch(r Range) bool {
	if p.Op == IsNull {
		return !r.NoNulls
	}
	if r.AllNulls || p.Op == IsNotNull {
		return !r.AllNulls
	}
	in := objectinspector.Standard(p.Type)
	compare, _ := objectinspector.Comparer(in, in) // one type
	// before reports whether a may be less than b, or equal to it if that is allowed.
	before := func(a, b objectinspector.Object, orEqual bool) bool {
		return a.IsNull() || b.IsNull() || compare(a, b) < 0 || orEqual && compare(a, b) == 0
	}
	switch p.Op {
	case Less, LessOrEqual:
		return before(r.Min, p.Values[0], p.Op == LessOrEqual)
	case Greater, GreaterOrEqual:
		return before(p.Values[0], r.Max, p.Op == GreaterOrEqual)
	}
	return slices.ContainsFunc(p.Values, func(v objectinspector.Object) bool {
		return before(r.Min, v, true) && before(v, r.Max, true)
	})
}
