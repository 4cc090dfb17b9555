package warehouse

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/miniq/miniq/internal/storage"
)

// Lookup finds what a name stands for: one of the Paths, a temporary table, a
// table or view of the warehouse, or a file or folder in the Folder. The database
// is the one written, if any, and current is the session's. A table's columns are
// those that its SerDe reads. If there is none, the error is [ErrNotFound].
func (w *Warehouse) Lookup(ctx context.Context, database, name, current string) (*Table, error) {
	t, err := w.Definition(ctx, database, name, current)
	if err != nil || t.IsView() || t.ID == "" {
		return t, err
	}
	if err := w.AskSerDe(ctx, t); err != nil {
		return nil, fmt.Errorf("table %s: %w", t, err)
	}
	return t, nil
}

// Definition is like Lookup, but returns a table of the warehouse as it is stored, even if its SerDe is unknown.
func (w *Warehouse) Definition(ctx context.Context, database, name, current string) (t *Table, err error) {
	if given, ok := w.given[name]; ok && database == "" {
		if given.Rows != nil {
			return &Table{Name: name, External: true, Layout: Layout{Columns: ColumnsOf(given.Columns)}, Rows: given.Rows}, nil
		}
		return w.AtPath(ctx, name, given.Path)
	}
	err = w.View(ctx, func(tx *Tx) (err error) {
		t, err = tx.find(Qualify(database, current), name)
		return err
	})
	if t != nil || err != nil {
		return t, err
	}
	nearby := map[string][]string{}
	if database == "" {
		if nearby, err = w.nearby(ctx); err != nil {
			return nil, err
		}
	} else if files, _ := w.nearby(ctx); slices.Contains(files[database], database+"."+name) { // only for a hint
		return nil, fmt.Errorf("table \"%s.%s\" %w; for the file, write '%[1]s.%[2]s' in quotes", database, name, ErrNotFound)
	}
	switch found := nearby[name]; len(found) {
	case 0:
		return nil, w.View(ctx, func(tx *Tx) error {
			return tx.notFound(Qualify(database, current), name, append(w.PathNames(), slices.Sorted(maps.Keys(nearby))...))
		})
	case 1:
		return w.AtPath(ctx, name, storage.Join(w.options.Folder, found[0]))
	default:
		return nil, fmt.Errorf("table %s could be %s; choose with --table %s=PATH", name, strings.Join(found, " or "), name)
	}
}

// PathNames returns the sorted names of the Paths, or of the tables that were given.
func (w *Warehouse) PathNames() []string { return slices.Sorted(maps.Keys(w.given)) }

// KnownNames returns what Lookup may find in a database, as far as that can be listed.
func (w *Warehouse) KnownNames(ctx context.Context, database string) []string {
	nearby, _ := w.nearby(ctx)
	names := slices.AppendSeq(w.PathNames(), maps.Keys(nearby))
	_ = w.View(ctx, func(tx *Tx) error {
		stored, err := tx.TableNames(database)
		names = append(names, stored...)
		return err
	})
	return names
}

// IsNearby reports whether a name stands for something in the Folder.
func (w *Warehouse) IsNearby(ctx context.Context, name string) bool {
	nearby, err := w.nearby(ctx)
	return err == nil && nearby[name] != nil
}

// notData are the endings of files that stand beside a table's.
var notData = []string{".ddl", ".sql", ".hql", ".q", ".avsc", ".thrift", ".crc", ".md", ".bak", ".sh", ".py", ".go"}

// nearby returns the entries of the Folder by the table name that each stands for.
func (w *Warehouse) nearby(ctx context.Context) (map[string][]string, error) {
	found := map[string][]string{}
	if w.options.Folder == "" {
		return found, nil
	}
	folder, err := w.Resolve(w.options.Folder)
	if err != nil {
		return nil, err
	}
	entries, err := w.files.List(ctx, folder)
	for _, entry := range entries {
		name := strings.ToLower(entry.Name)
		stem, _, _ := strings.Cut(name, ".")
		if stem != "" && !slices.Contains(notData, path.Ext(name)) && !strings.HasSuffix(name, "~") && storage.Join(folder, entry.Name) != w.dir {
			found[stem] = append(found[stem], entry.Name)
		}
	}
	return found, err
}
