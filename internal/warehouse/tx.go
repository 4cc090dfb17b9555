package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/miniq/miniq/internal/storage"
)

// A Tx is the catalog at one moment and, in [Warehouse.Update], a list of changes
// to it. It sees its own changes to the catalog, but not those to files.
type Tx struct {
	w   *Warehouse
	ctx context.Context

	// documents are the catalog's files that have changed, by path. Nil is one removed.
	documents map[string]func() ([]byte, error)
	shards    map[string]*shard
	retired   []retirement
	steps     []step
	folders   map[string]bool // known to be there, or to be made
	neighbors []neighbor
	notices   []string
}

// A retirement takes something away, to a staging folder in or above another.
type retirement struct{ location, via string }

func (w *Warehouse) newTx(ctx context.Context) *Tx {
	return &Tx{w: w, ctx: ctx, documents: map[string]func() ([]byte, error){}, shards: map[string]*shard{}, folders: map[string]bool{}}
}

// View calls look while nothing changes. It must not call View or Update.
func (w *Warehouse) View(ctx context.Context, look func(*Tx) error) error {
	exists, err := w.exists()
	if err != nil {
		return err
	}
	if exists {
		lock, err := w.lock(ctx, false)
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	return look(w.newTx(ctx))
}

// Update makes all of the changes that change lists, or none. It may call change twice.
func (w *Warehouse) Update(ctx context.Context, change func(*Tx) error) error {
	exists, err := w.exists()
	if err != nil {
		return err
	}
	if !exists { // DROP TABLE IF EXISTS makes no warehouse
		tx := w.newTx(ctx)
		if err := change(tx); err != nil || tx.idle() {
			tx.notify(err)
			return err
		}
	}
	return w.update(ctx, nil, change)
}

// update commits by way of a workspace, or of a new one, and releases it.
func (w *Warehouse) update(ctx context.Context, space *workspace, change func(*Tx) error) error {
	tx := w.newTx(ctx)
	err := w.exclusively(ctx, func() (err error) {
		if err := change(tx); err != nil || tx.idle() {
			return err
		}
		if space == nil {
			if space, err = w.newWorkspace(); err != nil {
				return err
			}
		}
		steps, err := tx.plan(space)
		if err != nil {
			return err
		}
		return w.commit(ctx, steps)
	})
	tx.notify(err)
	if errors.Is(err, errStuck) {
		return errors.Join(err, space.lock.Close())
	}
	if space != nil {
		if err := space.release(); err != nil {
			w.Noticef("%v", err)
		}
	}
	return err
}

func (w *Warehouse) exclusively(ctx context.Context, do func() error) error {
	if err := w.create(ctx); err != nil {
		return err
	}
	lock, err := w.lock(ctx, true)
	if err != nil {
		return err
	}
	defer lock.Close()
	return do()
}

// Noticef tells the user something, if the changes are made.
func (tx *Tx) Noticef(format string, args ...any) {
	tx.notices = append(tx.notices, fmt.Sprintf(format, args...))
}

func (tx *Tx) notify(failure error) {
	if failure == nil {
		for _, notice := range tx.notices {
			tx.w.Noticef("%s", notice)
		}
	}
}

func (tx *Tx) idle() bool { return len(tx.documents)+len(tx.retired)+len(tx.steps) == 0 }

// plan returns the steps: first out with the old, then in with the new.
func (tx *Tx) plan(space *workspace) ([]step, error) {
	if err := tx.stageDocuments(space); err != nil {
		return nil, err
	}
	var steps []step
	gone := map[string]bool{}
	for _, r := range tx.retired {
		if gone[r.location] {
			continue
		}
		aside, err := space.spare(tx.ctx, r.via)
		if err != nil {
			return nil, err
		}
		steps, gone[r.location] = append(steps, step{r.location, aside}), true
	}
	return append(steps, tx.steps...), nil
}

func (tx *Tx) stageDocuments(space *workspace) error {
	var all []string
	for _, path := range slices.Sorted(maps.Keys(tx.documents)) {
		if _, err := os.Lstat(path); err == nil {
			tx.retire(path, tx.w.private())
		}
		if tx.documents[path] == nil {
			continue
		}
		data, err := tx.documents[path]()
		if err != nil {
			return err
		}
		staged, err := space.spare(tx.ctx, tx.w.private())
		if err != nil {
			return err
		}
		if err := errors.Join(os.WriteFile(staged, data, 0o666), tx.move(staged, path)); err != nil {
			return err
		}
		all = append(all, staged)
	}
	return storage.Sync(tx.ctx, all)
}

func (tx *Tx) retire(location, via string) {
	tx.retired = append(tx.retired, retirement{location, via})
}

func (tx *Tx) move(from, to string) error {
	if err := tx.mkdir(storage.Dir(to)); err != nil {
		return err
	}
	tx.steps = append(tx.steps, step{from, to})
	return nil
}

// mkdir makes each missing folder in a step of its own, so that each can be undone.
func (tx *Tx) mkdir(folder string) error {
	if tx.folders[folder] {
		return nil
	}
	tx.folders[folder] = true
	entry, err := tx.w.files.Stat(tx.ctx, folder)
	if err == nil && !entry.IsDir() {
		return fmt.Errorf("%s is not a folder", folder)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := tx.mkdir(storage.Dir(folder)); err != nil {
		return err
	}
	tx.steps = append(tx.steps, step{To: folder})
	return nil
}
