package session_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/internal/session"
	"github.com/miniq/miniq/shuffle"
)

// manyKeysTable declares t, with enough keys that workers share their groups and joins probe in batches.
// Column s is a key of another kind: sometimes too long to be packed.
func manyKeysTable(t *testing.T) (declaration string) {
	const rows = 200_000
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for id := range rows {
		if k := random.IntN(rows); id%10 == 0 {
			fmt.Fprintf(&text, "%d\x01\\N\x01\\N\n", id)
		} else {
			fmt.Fprintf(&text, "%d\x01%d\x01%s%[2]d\n", id, k, strings.Repeat("x", k%16))
		}
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data"), []byte(text.String()), 0o600))
	return fmt.Sprintf("set mapreduce.input.fileinputformat.split.maxsize=700000; create external table t (id int, k int, s string) location '%s'", filepath.ToSlash(dir))
}

func TestManyKeysGiveTheRowsOfSortingAndMerging(t *testing.T) {
	declaration, some := manyKeysTable(t), shuffle.NewBudget(10<<20)
	merging := open(t, session.Options{Threads: 1, Memory: shuffle.NewBudget(1 << 20), TempDir: t.TempDir()})
	roomy := open(t, session.Options{Threads: 3})
	flushing := open(t, session.Options{Threads: 2, Memory: some, TempDir: t.TempDir()})
	for _, s := range []*testSession{merging, roomy, flushing} {
		s.rows(declaration)
	}
	for _, query := range []string{
		"select k, count(s), sum(id), max(s) from t group by k",
		"select s, avg(id), min(id) from t group by s",
		"select a.id, a.s, b.id from t a join (select * from t where id % 3 = 0) b on a.k = b.k",
		"select array(a.s), b.id from t a left join (select * from t where id % 3 = 0) b on a.s = b.s and a.id < b.id",
		"select id from t a where exists (select 1 from t b where b.s = a.s and b.id % 3 = 0)",
	} {
		want := slices.Sorted(slices.Values(merging.rows(query)))
		require.Greater(t, len(want), 50_000)
		sessions := []*testSession{roomy}
		if strings.Contains(query, "group by") {
			sessions = append(sessions, flushing)
		}
		for _, s := range sessions {
			assert.True(t, slices.Equal(want, slices.Sorted(slices.Values(s.rows(query)))), query)
		}
	}
	assert.Equal(t, []string{"1", "2", "3"}, roomy.rows("select a.id from t a left semi join t b on a.k = b.k limit 3"))

	_, err := flushing.try("select k, count(assert_true(id < 190000)) from t group by k")
	require.ErrorContains(t, err, "assert_true")
	assert.True(t, some.Reserve(some.Limit()), "a failed query must give its memory back")
}
