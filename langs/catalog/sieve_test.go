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

func TestASearchOfManyFilesRemembersTheirWords(t *testing.T) {
	root, memory := t.TempDir(), filepath.Join(t.TempDir(), "words")
	paths, digests := make([]string, manyFiles), make([]source.Digest, manyFiles)
	overwrite := func(i int, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(root, paths[i]), []byte(content), 0o600))
	}
	edit := func(i int, content string) { overwrite(i, content); digests[i] = source.DigestOf([]byte(content)) }
	for i := range paths {
		paths[i] = fmt.Sprintf("%04d.js", i)
		edit(i, fmt.Sprintf("this.#own%d = shared;", i))
	}
	probe := func() *Catalog {
		return &Catalog{Tree: source.NewTree(root, paths), Memory: Memory{memory, func() []source.Digest { return digests }}}
	}

	overwrite(7, "edited while the probe runs")
	first := probe()
	assert.Equal(t, []string{"0005.js"}, first.Mentioning(paths, "#own5"))
	assert.Len(t, first.Mentioning(paths, "shared"), manyFiles-1)
	assert.Empty(t, first.Mentioning(paths, "own"))

	edit(7, "this.#own7 = shared;")
	edit(8, "own7()")
	overwrite(9, "own7()")
	assert.Equal(t, []string{"0007.js", "0008.js"}, probe().Mentioning(paths, "own7"), "a file whose digest is known is not read")

	require.NoError(t, os.Truncate(memory, 1000))
	assert.Equal(t, []string{"0007.js", "0008.js", "0009.js"}, probe().Mentioning(paths, "own7"))
}
