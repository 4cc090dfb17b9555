package operators

import (
	"fmt"

	oi "github.com/miniq/miniq/objectinspector"
)

// Limit forwards Count rows of each task, after skipping Offset, and then stops
// the source. To limit all rows, put it after a source with one task, like [Gather].
type Limit struct {
	Offset, Count int64
}

func (l *Limit) String() string {
	if l.Offset > 0 {
		return fmt.Sprintf("limit %d offset %d", l.Count, l.Offset)
	}
	return fmt.Sprintf("limit %d", l.Count)
}

// Open implements [Operator].
func (l *Limit) Open(_ *Worker, input oi.Struct, next Next) (Receiver, error) {
	out, err := next(input)
	return &limiter{Limit: *l, out: out}, err
}

type limiter struct {
	Limit
	out  Receiver
	seen int64
}

func (l *limiter) Push(row oi.Object) error {
	l.seen++
	taken := l.seen - l.Offset
	if 0 < taken && taken <= l.Count {
		if err := l.out.Push(row); err != nil {
			return err
		}
	}
	if taken >= l.Count {
		return ErrEnough
	}
	return nil
}

func (l *limiter) End(boundary Boundary) error {
	if boundary == EndOfTask {
		l.seen = 0
	}
	return l.out.End(boundary)
}
