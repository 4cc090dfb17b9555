package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// lock returns the warehouse's lock, to be closed, once no commit is half done.
func (w *Warehouse) lock(ctx context.Context, exclusive bool) (*os.File, error) {
	lock, err := w.acquire(ctx, exclusive)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(w.private("journal")); errors.Is(err, fs.ErrNotExist) {
		if first := !w.tidied.Swap(true); first || exclusive {
			w.clearLeftovers()
		}
		return lock, nil
	}
	if !exclusive {
		_ = lock.Close() // nothing was written
		return w.lock(ctx, true)
	}
	if err := w.rollBack(); err != nil {
		return nil, errors.Join(fmt.Errorf("undoing a statement that was cut short (see %s): %w", w.private("journal"), err), lock.Close())
	}
	w.clearLeftovers()
	return lock, nil
}

// acquire waits at the gate, so that a stream of readers cannot keep a writer out.
func (w *Warehouse) acquire(ctx context.Context, exclusive bool) (*os.File, error) {
	gate, err := waitForLock(ctx, w.private("gate"), exclusive)
	if err != nil {
		return nil, err
	}
	defer gate.Close()
	return waitForLock(ctx, w.private("lock"), exclusive)
}

func waitForLock(ctx context.Context, path string, exclusive bool) (*os.File, error) {
	mode := os.O_RDONLY // a warehouse that is read-only can still be read
	if exclusive {
		mode = os.O_RDWR
	}
	f, err := os.OpenFile(path, mode|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		locked, err := tryLock(f, exclusive)
		if locked {
			return f, nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, errors.Join(fmt.Errorf("locking %s: %w", path, err), f.Close())
		}
		time.Sleep(pause)
	}
}
