package warehouse

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/miniq/miniq/internal/storage"
)

// read returns a document of the catalog, or nil if there is none.
func read[T any](tx *Tx, path string) (*T, error) {
	load, changed := tx.documents[path]
	if !changed {
		load = func() ([]byte, error) { return os.ReadFile(path) }
	} else if load == nil {
		return nil, nil
	}
	data, err := load()
	if err != nil {
		return nil, storage.UnlessMissing(err)
	}
	document := new(T)
	if err := json.Unmarshal(data, document); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return document, nil
}

func write[T any](tx *Tx, path string, document T) {
	tx.documents[path] = func() ([]byte, error) { return json.MarshalIndent(document, "", "\t") }
}

// names returns the sorted names of the documents in a folder of the catalog.
func (tx *Tx) names(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if storage.UnlessMissing(err) != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	for path, encode := range tx.documents {
		if filepath.Dir(path) == folder {
			present[filepath.Base(path)] = encode != nil
		}
	}
	var names []string
	for file, there := range present {
		if name, isDocument := strings.CutSuffix(file, ".json"); there && isDocument && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}
