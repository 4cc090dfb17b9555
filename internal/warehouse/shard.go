package warehouse

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// shardCount is how many documents a table's partitions are spread over, so that
// changing one partition does not rewrite them all.
const shardCount = 32

// A shard has some of a table's partitions, by name.
type shard struct{ partitions map[string]Partition }

// A storedShard has each layout once.
type storedShard struct {
	Layouts    []*Layout         `json:"layouts"`
	Partitions []storedPartition `json:"partitions"`
}

type storedPartition struct {
	Partition
	LayoutIndex int `json:"layout"`
}

func (w *Warehouse) shardFolder(t *Table) string {
	return filepath.Join(w.catalog(t.Temporary), t.ID+".partitions")
}

// shardFile gives names that differ only in case one shard.
func (w *Warehouse) shardFile(t *Table, name string) string {
	return filepath.Join(w.shardFolder(t), fmt.Sprintf("%d.json", crc32.ChecksumIEEE([]byte(strings.ToLower(name)))%shardCount))
}

func (tx *Tx) shard(t *Table, path string) (*shard, error) {
	if s, ok := tx.shards[path]; ok {
		return s, nil
	}
	stored, err := read[storedShard](tx, path)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		stored = &storedShard{}
	}
	s := &shard{partitions: make(map[string]Partition, len(stored.Partitions))}
	for _, p := range stored.Partitions {
		if p.LayoutIndex >= 0 && p.LayoutIndex < len(stored.Layouts) {
			p.Layout = stored.Layouts[p.LayoutIndex]
		}
		if p.Layout == nil || !typed(p.Layout.Columns) || len(p.Values) != len(t.PartitionColumns) {
			return nil, fmt.Errorf("%s is damaged: partition %q does not fit the table", path, p.Values)
		}
		p.Location = tx.w.expand(p.Location)
		s.partitions[t.PartitionName(p.Values)] = p.Partition
	}
	tx.shards[path] = s
	return s, nil
}

// changeShard returns the shard that a name belongs in, which will be stored.
func (tx *Tx) changeShard(t *Table, name string) (*shard, error) {
	path := tx.w.shardFile(t, name)
	s, err := tx.shard(t, path)
	tx.documents[path] = func() ([]byte, error) {
		var stored storedShard
		for _, name := range slices.Sorted(maps.Keys(s.partitions)) {
			p := s.partitions[name]
			p.Location = tx.w.shorten(p.Location)
			i := slices.IndexFunc(stored.Layouts, p.Layout.Equal)
			if i < 0 {
				i, stored.Layouts = len(stored.Layouts), append(stored.Layouts, p.Layout)
			}
			stored.Partitions = append(stored.Partitions, storedPartition{p, i})
		}
		return json.Marshal(stored)
	}
	return s, err
}
