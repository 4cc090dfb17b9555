// Package functions holds Hive's built-in functions and operators, which it
// registers with package udf, and Hive's rules for mixing types.
package functions

import (
	"fmt"
	"math"
	"slices"
	"strings"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
	"github.com/miniq/miniq/udf"
)

// A getter takes a value from a row.
type getter = func(row oi.Object) oi.Object

var null = oi.Null()

// maxResultSize bounds, in bytes, a value whose size comes from a numeric argument.
const maxResultSize = 1 << 30

// describe makes a function's entry. Its names are separated by spaces, the main one first.
func describe(names, usage, doc string) udf.Function {
	all := strings.Fields(names)
	return udf.Function{Name: all[0], Aliases: all[1:], Usage: usage, Doc: doc}
}

func scalarOf(names, usage, doc string, bind func(*call) oi.Accessor) udf.Function {
	f := describe(names, usage, doc)
	f.Scalar = binder(f, bind)
	return f
}

func define(names, usage, doc string, bind func(*call) oi.Accessor) {
	udf.Register(scalarOf(names, usage, doc, bind))
}

func defineVolatile(names, usage, doc string, bind func(*call) oi.Accessor) {
	f := scalarOf(names, usage, doc, bind)
	f.Volatile = true
	udf.Register(f)
}

func defineAggregate(names, usage, doc string, bind func(*call) udf.Aggregation) {
	f := describe(names, usage, doc)
	f.Aggregate = binder(f, bind)
	udf.Register(f)
}

func defineTable(names, usage, doc string, bind func(*call) udf.Generator) {
	f := describe(names, usage, doc)
	f.Table = binder(f, bind)
	udf.Register(f)
}

// binder checks the number of arguments against the function's usage, then binds it.
func binder[T any](f udf.Function, bind func(*call) T) func(*udf.Env, []udf.Arg) (T, error) {
	return func(env *udf.Env, args []udf.Arg) (bound T, err error) {
		if least, most := arity(f.Usage); len(args) < least || len(args) > most {
			return bound, fmt.Errorf("wrong number of arguments (%d) for %s", len(args), f.Usage)
		}
		c := &call{name: f.Name, env: env, args: slices.Clone(args)}
		bound = bind(c)
		return bound, c.err
	}
}

// arity counts the lower-case words of a usage, after the name of a call. Those in
// square brackets are optional, and an ellipsis allows any number more.
func arity(usage string) (least, most int) {
	if name, params, ok := strings.Cut(usage, "("); ok && !strings.Contains(name, " ") {
		usage = params
	}
	depth, inWord := 0, false
	for _, c := range usage {
		isLetter := 'a' <= c && c <= 'z' || c == '_'
		switch {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case isLetter && !inWord:
			most++
			if depth == 0 {
				least++
			}
		}
		inWord = isLetter
	}
	if strings.Contains(usage, "...") {
		most = math.MaxInt
	}
	return least, most
}

// A call is a function being bound. It keeps the first error, after which its
// methods return harmless stand-ins, so that binding reads as a straight line.
type call struct {
	name string
	env  *udf.Env
	args []udf.Arg
	err  error
}

// refuse fails the binding.
func (c *call) refuse(format string, args ...any) oi.Accessor {
	if c.err == nil {
		c.err = fmt.Errorf("%s: %w", c.name, fmt.Errorf(format, args...))
	}
	return constant(voidType, null)
}

// fail ends the running query.
func (c *call) fail(format string, args ...any) oi.Object {
	c.env.Fail(fmt.Errorf("%s: %w", c.name, fmt.Errorf(format, args...)))
	return null
}

func (c *call) has(i int) bool           { return i < len(c.args) }
func (c *call) typ(i int) *typeinfo.Type { return c.args[i].Type() }
func (c *call) kind(i int) typeinfo.Kind { return c.args[i].Type().Kind() }
func (c *call) isVoid(i int) bool        { return c.kind(i) == typeinfo.Void }
func (c *call) standard(i int) getter    { return c.as(i, c.typ(i)).Get }
func (c *call) mismatch(i int, wanted string) {
	c.refuse("argument %d must be %s, not %s", i+1, wanted, c.typ(i))
}

// as returns an argument as standard objects of a type.
func (c *call) as(i int, t *typeinfo.Type) udf.Arg {
	arg := c.args[i]
	if widensInPlace(arg.Type().Kind(), t.Kind()) {
		arg.Inspector = oi.Standard(t)
		return arg
	}
	arg, err := arg.As(t)
	if err != nil {
		c.refuse("argument %d: %w", i+1, err)
		return udf.Constant(t, null)
	}
	return arg
}

// widensInPlace reports whether the objects of one kind are those of another as they stand.
func widensInPlace(from, to typeinfo.Kind) bool {
	return from.IsText() && to == typeinfo.String ||
		from.IsInteger() && to.IsInteger() && from <= to ||
		from == typeinfo.Float && to == typeinfo.Double
}

// checked is [call.as] for an argument whose kind must pass a test, unless it is void.
func (c *call) checked(i int, t *typeinfo.Type, ok bool, wanted string) udf.Arg {
	if !ok && !c.isVoid(i) {
		c.mismatch(i, wanted)
		return udf.Constant(t, null)
	}
	return c.as(i, t)
}

func (c *call) text(i int) udf.Arg {
	return c.checked(i, stringType, c.kind(i).IsPrimitive(), "a string")
}

func (c *call) bytes(i int) udf.Arg {
	return c.checked(i, binaryType, oi.ClassOf(c.typ(i)) == oi.BytesClass, "a string or binary")
}

func (c *call) boolean(i int) udf.Arg {
	return c.checked(i, booleanType, c.kind(i) == typeinfo.Boolean, "a boolean")
}

func (c *call) double(i int) udf.Arg {
	return c.checked(i, doubleType, c.kind(i).IsNumeric() || c.kind(i).IsText(), "a number")
}

// integer returns an argument of any integer type.
func (c *call) integer(i int) udf.Arg {
	if c.kind(i).IsInteger() {
		return c.args[i]
	}
	return c.checked(i, bigintType, false, "an integer")
}

// integerOr is [call.integer] for an optional argument.
func (c *call) integerOr(i int, fallback int64) udf.Arg {
	if !c.has(i) {
		return udf.Constant(intType, oi.Int(fallback))
	}
	return c.integer(i)
}

// textOr is [call.text] for an optional argument.
func (c *call) textOr(i int, fallback string) udf.Arg {
	if !c.has(i) {
		return udf.Constant(stringType, oi.String(fallback))
	}
	return c.text(i)
}

// fixed returns the value of an argument that must be constant.
func (c *call) fixed(arg udf.Arg, what string) oi.Object {
	if !arg.Constant {
		c.refuse("the %s must be a constant", what)
		return null
	}
	return arg.Value()
}

// each applies one of the methods above to the arguments from one on.
func (c *call) each(from int, take func(i int) udf.Arg) []getter {
	var getters []getter
	for i := from; c.has(i); i++ {
		getters = append(getters, take(i).Get)
	}
	return getters
}

// unified converts the arguments at some positions to the type that a rule picks for them all.
func (c *call) unified(rule func(a, b *typeinfo.Type) (*typeinfo.Type, error), positions []int) (*typeinfo.Type, []udf.Arg) {
	t := voidType
	for _, i := range positions {
		next, err := rule(t, c.typ(i))
		if err != nil {
			c.refuse("%w", err)
			break
		}
		t = next
	}
	args := make([]udf.Arg, len(positions))
	for n, i := range positions {
		args[n] = c.as(i, t)
	}
	return t, args
}

// every returns the positions of the arguments from one on, a step apart.
func (c *call) every(from, step int) []int {
	var positions []int
	for i := from; c.has(i); i += step {
		positions = append(positions, i)
	}
	return positions
}

func result(t *typeinfo.Type, get getter) oi.Accessor {
	return oi.Accessor{Inspector: oi.Standard(t), Get: get}
}

func constant(t *typeinfo.Type, value oi.Object) oi.Accessor { return udf.Constant(t, value).Accessor }

func orNull(o oi.Object, ok bool) oi.Object {
	if !ok {
		return null
	}
	return o
}

// strict1 returns f of an argument, or NULL if that is NULL.
func strict1(t *typeinfo.Type, x udf.Arg, f func(x oi.Object) oi.Object) oi.Accessor {
	get := x.Get
	return result(t, func(row oi.Object) oi.Object {
		a := get(row)
		if a.IsNull() {
			return null
		}
		return f(a)
	})
}

// strict2 returns f of two arguments, or NULL if either is NULL.
func strict2(t *typeinfo.Type, x, y udf.Arg, f func(x, y oi.Object) oi.Object) oi.Accessor {
	getX, getY := x.Get, y.Get
	if y.Constant && !y.Value().IsNull() {
		b := y.Value()
		return result(t, func(row oi.Object) oi.Object {
			a := getX(row)
			if a.IsNull() {
				return null
			}
			return f(a, b)
		})
	}
	return result(t, func(row oi.Object) oi.Object {
		a, b := getX(row), getY(row)
		if a.IsNull() || b.IsNull() {
			return null
		}
		return f(a, b)
	})
}

// strict3 returns f of three arguments, or NULL if any is NULL.
func strict3(t *typeinfo.Type, x, y, z udf.Arg, f func(x, y, z oi.Object) oi.Object) oi.Accessor {
	getX, getY, getZ := x.Get, y.Get, z.Get
	return result(t, func(row oi.Object) oi.Object {
		a, b, c := getX(row), getY(row), getZ(row)
		if a.IsNull() || b.IsNull() || c.IsNull() {
			return null
		}
		return f(a, b, c)
	})
}

// A buffer is the memory of a function's text, reused from row to row.
type buffer []byte

// start returns the empty buffer, to be appended to.
func (b *buffer) start() []byte { return (*b)[:0] }

// finish keeps what was appended, and returns it as a value.
func (b *buffer) finish(text []byte) oi.Object {
	*b = text
	return oi.Bytes(text)
}

// remember returns build, but skips it while the text stays the same, as a pattern mostly does.
func remember[T any](build func(text string) T) func(text []byte) T {
	var (
		last  string
		value T
		built bool
	)
	return func(text []byte) T {
		if !built || last != string(text) {
			last, built = string(text), true
			value = build(last)
		}
		return value
	}
}
