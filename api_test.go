package miniq_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const apiFile = "testdata/api.txt"

var update = flag.Bool("update", false, "add what is newly exported to "+apiFile)

// TestExportedAPI holds the promise that programs keep compiling: a line of the record never changes or goes.
func TestExportedAPI(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	require.NoError(t, err)
	recorded, current := slices.Collect(strings.Lines(string(text))), exportedAPI(t)
	for _, line := range recorded {
		_, kept := slices.BinarySearch(current, line)
		require.True(t, kept, "a program may depend on %s", line)
	}
	if *update {
		require.NoError(t, os.WriteFile(apiFile, []byte(strings.Join(current, "")), 0o666))
	} else {
		assert.Equal(t, recorded, current, "if this is to be supported for good, run go test -run API . -update")
	}
}

// exportedAPI returns a sorted line for each exported name, field and method.
func exportedAPI(t *testing.T) (lines []string) {
	out, err := exec.Command("go", "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./...").Output()
	require.NoError(t, err)
	archives := map[string]string{}
	var public []string
	for line := range strings.Lines(string(out)) {
		words := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		archives[words[0]] = words[2]
		if strings.HasPrefix(line, module) && words[1] != "main" && !strings.Contains(words[0], "/internal/") && !strings.Contains(words[0], "/examples/") {
			public = append(public, words[0])
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
	for _, path := range public {
		p, err := packages.Import(path)
		require.NoError(t, err)
		for _, name := range p.Scope().Names() {
			for _, line := range describe(p.Scope().Lookup(name)) {
				lines = append(lines, strings.TrimPrefix(path, module)+": "+withoutParameterNames(line)+"\n")
			}
		}
	}
	slices.Sort(lines)
	return lines
}

var (
	parameterName = regexp.MustCompile(`(\(|, )[a-z_#]\w* `)
	loneResult    = regexp.MustCompile(`\) \(([^(),]+)\)`)
)

// withoutParameterNames leaves only what a caller can depend on.
func withoutParameterNames(line string) string {
	return loneResult.ReplaceAllString(parameterName.ReplaceAllString(line, "$1"), ") $1")
}

// limits are the constants whose values may be raised.
var limits = []string{"MaxBlockSize", "MaxDepth", "MaxLineSize"}

func describe(object types.Object) (lines []string) {
	if !object.Exported() {
		return nil
	}
	short := func(p *types.Package) string {
		if p == object.Pkg() {
			return ""
		}
		return p.Name()
	}
	own := types.ObjectString(object, short)
	named, isNamed := object.Type().(*types.Named)
	if constant, ok := object.(*types.Const); ok && !slices.Contains(limits, object.Name()) {
		return []string{own + " = " + constant.Val().ExactString()}
	}
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return []string{own}
	}
	if fields, ok := named.Underlying().(*types.Struct); ok { // which may gain more, unlike an interface
		own, _, _ = strings.Cut(own, "{")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", object.Name(), field.Name(), types.TypeString(field.Type(), short)))
			}
		}
	}
	for method := range named.Methods() {
		lines = append(lines, describe(method)...)
	}
	return append(lines, own)
}
