package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/miniq/miniq/internal/session"
)

func TestAMalformedFieldCountsOnceHoweverOftenItIsRead(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rows"), []byte(strings.Repeat("1\x01x\n2\x01y\n", 10)), 0o600))
	for _, options := range []session.Options{{}, {Spark: "stand-in"}} {
		s := open(t, options)
		s.rows(`set mapreduce.input.fileinputformat.split.maxsize=30;
			create external table t (k int, n int) location '` + filepath.ToSlash(dir) + `';
			select n from t where k = 2 union all select n from t`)
		require.Len(t, s.warnings, 1)
		assert.Regexp(t, `t.n: 20 values .* "x" at .*line 1$`, s.warnings[0])
	}
}
