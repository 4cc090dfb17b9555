package warehouse

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/miniq/miniq/internal/storage"
)

// DropTable removes a table or view, and its folder if that is its own.
func (tx *Tx) DropTable(t *Table) error {
	tx.documents[tx.w.tableFile(t)] = nil
	if t.IsView() {
		return nil
	}
	if len(t.PartitionColumns) > 0 {
		folder := tx.w.shardFolder(t)
		if names, err := tx.names(folder); err != nil {
			return err
		} else if len(names) > 0 {
			tx.retire(folder, filepath.Dir(folder))
		}
	}
	return tx.discard(t, t.Location, storage.Dir(t.Location))
}

// discard takes away a folder of a managed table, unless others have files in it.
func (tx *Tx) discard(t *Table, folder, via string) error {
	if !t.Managed() {
		return nil
	}
	if t.Adopted {
		tx.Noticef("%s is kept, since it was not made for table %s", folder, t)
		return nil
	}
	if _, err := tx.w.files.Stat(tx.ctx, folder); err != nil {
		return storage.UnlessMissing(err)
	}
	tenant, err := tx.tenant(t, folder, true)
	if tenant != nil {
		tx.Noticef("%s is kept, since %s has files there", folder, tenant)
	} else if err == nil {
		tx.retire(folder, via)
	}
	return err
}

// moveFolder moves a folder of a table, if it is there.
func (tx *Tx) moveFolder(t *Table, from, to string) error {
	if _, err := tx.w.files.Stat(tx.ctx, to); err == nil {
		return fmt.Errorf("cannot move the files of %s: %s already exists", t, to)
	}
	entries, err := tx.w.files.List(tx.ctx, from)
	if err != nil {
		return storage.UnlessMissing(err)
	}
	if slices.ContainsFunc(entries, isStaging) {
		return fmt.Errorf("cannot move the files of %s while another statement writes to it", t)
	}
	if tenant, err := tx.tenant(t, from, true); err != nil {
		return err
	} else if tenant != nil {
		return fmt.Errorf("cannot move %s, since %s has files there", from, tenant)
	}
	return tx.move(from, to)
}

// vacate takes away what a table reads in a folder, of which these are the entries.
func (tx *Tx) vacate(t *Table, folder, via string, entries []storage.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	if tenant, err := tx.tenant(t, folder, false); err != nil {
		return err
	} else if tenant != nil {
		return fmt.Errorf("will not empty %s, since %s is inside it", folder, tenant)
	}
	for _, entry := range entries {
		// Hadoop would check a new file of the same name against an old checksum.
		name, isChecksum := strings.CutSuffix(entry.Name, ".crc")
		if !storage.Hidden(entry.Name) || isChecksum && strings.HasPrefix(name, ".") && !storage.Hidden(name[1:]) {
			tx.retire(storage.Join(folder, entry.Name), via)
		}
	}
	return nil
}

// Truncate removes the rows of a table that has no partitions, or of these partitions.
func (tx *Tx) Truncate(t *Table, partitions []Partition) error {
	if len(t.PartitionColumns) == 0 {
		partitions, t.Stats = []Partition{{}}, &Stats{}
	}
	for _, p := range partitions {
		entries, err := tx.entries(t.Folder(p))
		if err != nil {
			return err
		}
		if err := tx.vacate(t, t.Folder(p), t.stagingFor(p), entries); err != nil {
			return err
		}
		p.Stats = (&Stats{})
		if p.Values != nil {
			if err := tx.PutPartition(t, p); err != nil {
				return err
			}
		}
	}
	t.Rewrites++
	tx.PutTable(t)
	return nil
}

// entries lists a folder that is about to change.
func (tx *Tx) entries(folder string) ([]storage.Entry, error) {
	if matches, err := storage.Glob(tx.ctx, tx.w.files, folder); err != nil || len(matches) == 0 {
		return nil, err
	} else if matches[0].Location != folder || !matches[0].IsDir() {
		return nil, fmt.Errorf("cannot write to %s, which is a file or a pattern, and not a folder", folder)
	}
	entries, err := tx.w.files.List(tx.ctx, folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if err := refuseTransactional(folder, entry); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// retireEmptied widens the retirements of a table's partitions, from an index on,
// to the folders above them that have nothing else. Hive leaves none of those empty.
func (tx *Tx) retireEmptied(t *Table, from int) error {
	for range len(t.PartitionColumns) - 1 {
		byParent := map[string][]retirement{}
		for _, r := range tx.retired[from:] {
			byParent[storage.Dir(r.location)] = append(byParent[storage.Dir(r.location)], r)
		}
		tx.retired = tx.retired[:from]
		for _, parent := range slices.Sorted(maps.Keys(byParent)) {
			entries, err := tx.w.files.List(tx.ctx, parent)
			if err != nil {
				return err
			}
			going := map[string]bool{}
			for _, r := range byParent[parent] {
				going[storage.Base(r.location)] = true
			}
			if slices.ContainsFunc(entries, func(e storage.Entry) bool { return !going[e.Name] }) {
				tx.retired = append(tx.retired, byParent[parent]...)
			} else {
				tx.retire(parent, t.Location)
			}
		}
	}
	return nil
}
