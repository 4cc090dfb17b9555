package warehouse

import (
	"github.com/miniq/miniq/internal/storage"
)

// SetLocation points a table at another folder. As in Hive, no file and no partition moves.
func (tx *Tx) SetLocation(t *Table, location string) error {
	if location == t.Location {
		return nil
	}
	partitions, err := tx.Partitions(t)
	if err != nil {
		return err
	}
	before := *t
	t.Location = location
	for _, p := range partitions {
		p.Location = before.Folder(p)
		if err := tx.PutPartition(t, p); err != nil {
			return err
		}
	}
	if err := tx.settle(t); err != nil {
		return err
	}
	tx.PutTable(t)
	return nil
}

// RenameTable gives a table another name and, if it is in its usual folder and
// that is its own, moves the folder.
func (tx *Tx) RenameTable(t *Table, database, name string) error {
	renamed := *t
	renamed.Database, renamed.Name = database, name
	newHome, err := tx.vacancy(&renamed)
	if err != nil {
		return err
	}
	tx.documents[tx.w.tableFile(t)] = nil
	oldHome, err := tx.vacancy(t)
	if err != nil {
		return err
	}
	if !t.External && t.Location == oldHome && storage.Scheme(oldHome)+storage.Scheme(newHome) == "" {
		if err := tx.moveFolder(t, oldHome, newHome); err != nil {
			return err
		}
		renamed.Location = newHome
		renamed.Rewrites++
		if err := tx.followMove(&renamed, oldHome); err != nil {
			return err
		}
	}
	tx.PutTable(&renamed)
	return nil
}

// followMove corrects the partitions that had a location of their own in a table's old folder.
func (tx *Tx) followMove(t *Table, old string) error {
	partitions, err := tx.Partitions(t)
	if err != nil {
		return err
	}
	for _, p := range partitions {
		if relative, inside := storage.Within(old, p.Location); inside {
			p.Location = storage.Join(t.Location, relative)
			if err := tx.PutPartition(t, p); err != nil {
				return err
			}
		}
	}
	return nil
}
