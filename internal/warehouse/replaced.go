package warehouse

import (
	"context"
	"fmt"
	"time"

	"github.com/miniq/miniq/fileformat"
)

// A listing is a file as it was when its table's files were listed.
type listing struct {
	table    *Table
	modified time.Time
}

func (w *Warehouse) remember(t *Table, parts []part) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range parts {
		for _, file := range p.files {
			if t.ID == "" {
				delete(w.listed, file.Location)
			} else {
				w.listed[file.Location] = listing{t, file.Modified}
			}
		}
	}
}

// Open implements [fileformat.FileSystem]. It refuses a file that another
// statement has replaced since it was listed, so that no query sees a mix of old and new.
func (w *Warehouse) Open(ctx context.Context, location string) (fileformat.File, error) {
	w.mu.Lock()
	listed, known := w.listed[location]
	w.mu.Unlock()
	file, err := w.files.Open(ctx, location)
	if !known {
		return file, err
	}
	if err == nil {
		if entry, err := w.files.Stat(ctx, location); err == nil && entry.Modified.Equal(listed.modified) {
			return file, nil
		}
	}
	replaced := w.View(ctx, func(tx *Tx) error {
		now, err := tx.current(listed.table)
		if err == nil && now.Rewrites != listed.table.Rewrites {
			return fmt.Errorf("table %s was overwritten while the statement ran; run it again", now)
		}
		return err
	})
	if err == nil {
		_ = file.Close() // it may be that of a commit that was then undone
	}
	if replaced != nil {
		return nil, replaced
	}
	return w.files.Open(ctx, location)
}
