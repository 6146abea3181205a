package e2e_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// flow lists the folders in the order in which they may be imported: each only by itself and by those after it.
var flow = []string{
	"internal", "langs", "runners", "probe/result",
	"probe/internal/oracle", "probe/internal/scope", "probe/internal/plan", "probe/internal/difference", "probe/internal/evidence", "probe/internal/simulated",
	"probe/internal/schedule", "probe/internal/lab", "probe/internal/judge", "probe/internal/explain",
	"probe", "selfcheck", "features", "hooks", "cmd", "packaging", "e2e",
}

// pure steps may not start a process or touch a file.
var (
	pure   = []string{"probe/internal/schedule", "probe/internal/judge"}
	impure = []string{"os", "os/exec", "context", "math/rand/v2", "gutcheck/internal/proc", "gutcheck/probe/internal/lab"}
)

func placeInFlow(folder string) int {
	return slices.IndexFunc(flow, func(step string) bool { return strings.HasPrefix(folder+"/", step+"/") })
}

func TestNoImportRunsAgainstTheFlow(t *testing.T) {
	tree, checked := os.DirFS(fixture.Root()), 0
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(fixture.Root(), name), nil, parser.ImportsOnly)
		require.NoError(t, err)
		folder := path.Dir(name)
		require.GreaterOrEqual(t, placeInFlow(folder), 0, "%s has no place in the flow", folder)
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if own, ours := strings.CutPrefix(imported, "gutcheck/"); ours {
				checked++
				assert.LessOrEqual(t, placeInFlow(own), placeInFlow(folder), "%s imports %s", name, own)
			}
			assert.False(t, slices.Contains(pure, folder) && slices.Contains(impure, imported), "%s imports %s", name, imported)
		}
		return nil
	}))
	assert.Positive(t, checked)
}
