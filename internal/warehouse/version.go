package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// version is that of the layout in the package's comment.
const version = "1"

// exists reports whether anything has been written to the warehouse.
func (w *Warehouse) exists() (bool, error) {
	text, err := os.ReadFile(w.private("version"))
	switch found := strings.TrimSpace(string(text)); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case found != version:
		return false, fmt.Errorf("the warehouse %s has version %.20q, and this miniq knows only %s", w.dir, found, version)
	}
	return true, nil
}

// create makes the warehouse, unless it is there.
func (w *Warehouse) create(ctx context.Context) error {
	if exists, err := w.exists(); exists || err != nil {
		return err
	}
	if err := os.MkdirAll(w.private("work"), 0o777); err != nil {
		return err
	}
	lock, err := w.acquire(ctx, true)
	if err != nil {
		return err
	}
	defer lock.Close()
	return writeWhole(w.private("version"), []byte(version+"\n"))
}

// writeWhole makes a file appear with all of its data. The caller holds the exclusive lock.
func writeWhole(path string, data []byte) error {
	f, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return os.Rename(f.Name(), path)
}
