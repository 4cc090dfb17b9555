package warehouse

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/miniq/miniq/internal/storage"
)

// A Partition is the part of a table that has certain values of its partition columns.
type Partition struct {
	// Values are text, and [DefaultPartition] for NULL.
	Values []string `json:"values"`
	// Location is empty for the usual folder; see [Table.Folder].
	Location string `json:"location,omitempty"`
	// Layout is shared between partitions: replace it, never change it.
	Layout     *Layout           `json:"-"`
	Properties map[string]string `json:"properties,omitempty"`
	Created    int64             `json:"created"`
	Stats      *Stats            `json:"stats,omitempty"`
}

// Folder returns where a partition's files are. For the zero Partition that is the table's location.
func (t *Table) Folder(p Partition) string {
	if p.Location != "" {
		return p.Location
	}
	return storage.Join(t.Location, t.PartitionName(p.Values))
}

func (t *Table) isOutside(p Partition) bool {
	_, inside := storage.Within(t.Location, p.Location)
	return p.Location != "" && !inside
}

// stagingFor returns a folder that is on the file system of a partition's.
func (t *Table) stagingFor(p Partition) string {
	if p.Location != "" {
		return p.Location
	}
	return t.Location
}

// Partitions returns a table's partitions in the order of their names. Those of
// a table that is only a path are its folders.
func (tx *Tx) Partitions(t *Table) ([]Partition, error) {
	if len(t.PartitionColumns) == 0 {
		return nil, nil
	}
	if t.ID == "" {
		return tx.Discover(t)
	}
	folder := tx.w.shardFolder(t)
	shards, err := tx.names(folder)
	if err != nil {
		return nil, err
	}
	all := map[string]Partition{}
	for _, name := range shards {
		s, err := tx.shard(t, filepath.Join(folder, name+".json"))
		if err != nil {
			return nil, err
		}
		maps.Copy(all, s.partitions)
	}
	partitions := make([]Partition, 0, len(all))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		partitions = append(partitions, all[name])
	}
	return partitions, nil
}

// Partition returns the partition with exactly these values, if there is one.
func (tx *Tx) Partition(t *Table, values []string) (p Partition, found bool, err error) {
	name := t.PartitionName(values)
	s, err := tx.shard(t, tx.w.shardFile(t, name))
	if err != nil {
		return p, false, err
	}
	p, found = s.partitions[name]
	return p, found, nil
}

// PutPartition adds or replaces a partition. With no Layout it gets the table's. No file is touched.
func (tx *Tx) PutPartition(t *Table, p Partition) error {
	name := t.PartitionName(p.Values)
	s, err := tx.changeShard(t, name)
	if err != nil {
		return err
	}
	if p.Layout == nil {
		p.Layout = new(t.Layout)
	}
	if p.Created == 0 {
		p.Created = time.Now().Unix()
	}
	if p.Location == storage.Join(t.Location, name) {
		p.Location = ""
	}
	if runtime.GOOS != "linux" && p.Location == "" && storage.Scheme(t.Location) == "" {
		for other, q := range s.partitions {
			if other != name && q.Location == "" && strings.EqualFold(other, name) {
				return fmt.Errorf("partitions %s and %s would share a folder on a disk that ignores letter case", other, name)
			}
		}
	}
	s.partitions[name] = p
	if !t.Scattered && t.isOutside(p) {
		t.Scattered = true
		tx.PutTable(t)
	}
	return nil
}

// AddPartition adds a partition, and makes its folder if that is in a folder of
// the table's own. If there is one with its values, the error is [ErrExists].
func (tx *Tx) AddPartition(t *Table, p Partition) error {
	if _, found, err := tx.Partition(t, p.Values); err != nil {
		return err
	} else if found {
		return fmt.Errorf("partition %s of %s %w", t.PartitionName(p.Values), t, ErrExists)
	}
	if p.Location == "" && !t.Adopted {
		if err := tx.mkdir(t.Folder(p)); err != nil {
			return err
		}
	}
	return tx.PutPartition(t, p)
}

// ForgetPartition removes a partition from the catalog alone.
func (tx *Tx) ForgetPartition(t *Table, p Partition) error {
	name := t.PartitionName(p.Values)
	s, err := tx.changeShard(t, name)
	if err == nil {
		delete(s.partitions, name)
	}
	return err
}

// DropPartitions removes partitions, and those of their folders that are the table's own.
func (tx *Tx) DropPartitions(t *Table, dropped []Partition) error {
	for _, p := range dropped {
		if err := tx.ForgetPartition(t, p); err != nil {
			return err
		}
	}
	t.Rewrites++
	tx.PutTable(t)
	if !t.Managed() {
		return nil
	}
	remaining, err := tx.Partitions(t)
	if err != nil {
		return err
	}
	remaining = slices.DeleteFunc(remaining, func(p Partition) bool { return p.Location == "" })
	before := len(tx.retired)
	for _, p := range dropped {
		folder := t.Folder(p)
		inUse := slices.ContainsFunc(remaining, func(q Partition) bool {
			_, inside := storage.Within(folder, q.Location)
			return inside
		})
		if p.Location != "" || inUse {
			tx.Noticef("%s is kept, since it is not for partition %s alone", folder, t.PartitionName(p.Values))
		} else if err := tx.discard(t, folder, t.Location); err != nil {
			return err
		}
	}
	return tx.retireEmptied(t, before)
}

// RenamePartition gives a partition other values. In a managed table its folder moves too.
func (tx *Tx) RenamePartition(t *Table, p Partition, values []string) error {
	if _, found, err := tx.Partition(t, values); err != nil {
		return err
	} else if found {
		return fmt.Errorf("partition %s of %s %w", t.PartitionName(values), t, ErrExists)
	}
	if err := tx.ForgetPartition(t, p); err != nil {
		return err
	}
	from := t.Folder(p)
	p.Values = values
	if t.External || p.Location != "" || storage.Scheme(from) != "" {
		p.Location = from
	} else if err := tx.moveFolder(t, from, t.Folder(p)); err != nil {
		return err
	}
	t.Rewrites++
	tx.PutTable(t)
	return tx.PutPartition(t, p)
}
