package warehouse

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/miniq/miniq/internal/storage"
)

const copyMark = "_copy_"

// isOutput reports whether a file is named as Hive names what it writes: 000000_0, and perhaps more.
func isOutput(name string) bool {
	task, rest, _ := strings.Cut(name, "_")
	return len(task) >= 6 && strings.Trim(task, "0123456789") == "" && strings.HasPrefix(rest, "0")
}

// copyNumber returns the N of 000000_0_copy_N, which says which INSERT wrote the file, or 0.
func copyNumber(name string) int {
	_, rest, found := strings.Cut(name, copyMark)
	if !found || !isOutput(name) {
		return 0
	}
	digits, _, _ := strings.Cut(rest, ".")
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

// A namer gives files names that are free in a folder.
type namer struct {
	taken map[string]bool
	copy  int // the number of this INSERT
}

func newNamer(entries []storage.Entry) *namer {
	n := &namer{taken: map[string]bool{}}
	for _, entry := range entries {
		n.taken[strings.ToLower(entry.Name)] = true
		if isOutput(entry.Name) {
			n.copy = max(n.copy, copyNumber(entry.Name)+1)
		}
	}
	return n
}

func (n *namer) output(number int, extension string) string {
	return n.free(fmt.Sprintf("%06d_0", number), n.copy, extension)
}

func (n *namer) loaded(name string) string {
	extension := path.Ext(name)
	return n.free(strings.TrimSuffix(name, extension), 0, extension)
}

func (n *namer) free(stem string, number int, extension string) string {
	for ; ; number++ {
		name := stem + extension
		if number > 0 {
			name = stem + copyMark + strconv.Itoa(number) + extension
		}
		if !n.taken[strings.ToLower(name)] {
			n.taken[strings.ToLower(name)] = true
			return name
		}
	}
}
