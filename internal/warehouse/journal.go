package warehouse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/miniq/miniq/internal/storage"
)

// A step of a commit moves something or, with no From, makes a folder.
type step struct {
	From string `json:"from,omitempty"`
	To   string `json:"to"`
}

// errStuck marks a commit that could be neither finished nor undone. Its workspace must be kept.
var errStuck = errors.New("the next statement will undo it")

// commit takes all the steps or none. The caller holds the exclusive lock.
func (w *Warehouse) commit(ctx context.Context, steps []step) error {
	stored := make([]step, len(steps))
	for i, s := range steps {
		stored[i] = step{w.shorten(s.From), w.shorten(s.To)}
	}
	journal, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	if err := writeWhole(w.private("journal"), journal); err != nil {
		return err
	}
	if err = w.take(ctx, steps); err == nil {
		if err = os.Remove(w.private("journal")); err == nil {
			return nil
		}
	}
	if failure := w.rollBack(); failure != nil {
		return errors.Join(err, failure, errStuck)
	}
	return err
}

func (w *Warehouse) take(ctx context.Context, steps []step) error {
	for _, s := range steps {
		err := ctx.Err()
		switch {
		case err != nil:
		case s.From == "":
			err = w.files.Mkdir(ctx, s.To)
		default:
			err = w.files.Rename(ctx, s.From, s.To)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rollBack undoes the journal's steps, however many were taken. It can itself be cut short.
func (w *Warehouse) rollBack() error {
	data, err := os.ReadFile(w.private("journal"))
	if err != nil {
		return err
	}
	var steps []step
	if err := json.Unmarshal(data, &steps); err != nil {
		return fmt.Errorf("the journal is damaged: %w", err)
	}
	vacated := map[string]string{}
	for i, s := range steps {
		steps[i] = step{w.expand(s.From), w.expand(s.To)}
		vacated[steps[i].From] = steps[i].To
	}
	for _, s := range slices.Backward(steps) {
		if err := undo(context.Background(), w.anywhere, s, vacated[s.To]); err != nil {
			return err
		}
	}
	return os.Remove(w.private("journal"))
}

// undo reverses a step if it was taken. If the step's place had to be vacated
// first, aside is where the old thing went.
func undo(ctx context.Context, files storage.FileSystem, s step, aside string) error {
	arrived, err := files.Stat(ctx, s.To)
	if err != nil {
		if storage.Scheme(s.To) == "" && !errors.Is(err, fs.ErrPermission) {
			return nil // missing, or a name that cannot exist
		}
		return storage.UnlessMissing(err)
	}
	if aside != "" {
		if _, err := files.Stat(ctx, aside); err != nil {
			return storage.UnlessMissing(err) // what is there is still the old thing
		}
	}
	if s.From == "" {
		if !arrived.IsDir() {
			return nil
		}
		if entries, err := files.List(ctx, s.To); err != nil || len(entries) > 0 {
			return err
		}
		return files.Remove(ctx, s.To)
	}
	return moveBack(ctx, files, s, arrived)
}

// moveBack reverses a move, which on an object store may have stopped with files in both places.
func moveBack(ctx context.Context, files storage.FileSystem, s step, arrived storage.Entry) error {
	left, err := files.Stat(ctx, s.From)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return files.Rename(ctx, s.To, s.From)
	case err != nil || storage.Scheme(s.To) == "" || left.Type != arrived.Type || left.Size != arrived.Size:
		return err // what is there is not a copy
	case arrived.IsDir():
		entries, err := files.List(ctx, s.To)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = moveBack(ctx, files, step{storage.Join(s.From, entries[i].Name), storage.Join(s.To, entries[i].Name)}, entries[i])
		}
		if err != nil {
			return err
		}
	}
	return files.Remove(ctx, s.To)
}
