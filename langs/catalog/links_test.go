package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

func TestACommonNameIsLookedForOnlyInWhatATestLoads(t *testing.T) {
	const manyFiles = 500
	root := t.TempDir()
	paths := []string{"a.test.js"}
	require.NoError(t, os.WriteFile(filepath.Join(root, paths[0]), []byte("import './0400.js';"), 0o600))
	for i := range manyFiles {
		paths = append(paths, fmt.Sprintf("%04d.js", i))
		content := fmt.Appendf(nil, "export function common() {}\nexport function rare%d() {}\n", i%(manyFiles/2))
		require.NoError(t, os.WriteFile(filepath.Join(root, paths[i+1]), content, 0o600))
	}
	sources := &Catalog{Tree: source.NewTree(root, paths), Excluded: func(string) bool { return false }}
	assert.Equal(t, []string{"0400.js"}, sources.holders("a.test.js", "common", source.Production))
	assert.Equal(t, []string{"0001.js", "0251.js"}, sources.holders("a.test.js", "rare1", source.Production))
}
