package link_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/link"
)

func TestALinkToAFolderIsSeenAsOneAndRemovedAlone(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	folder, path := filepath.Join(top, "a package"), filepath.Join(top, "node_modules", "own")
	target := filepath.Join("..", "a package")
	require.NoError(t, os.Mkdir(filepath.Dir(path), 0o755))
	require.NoError(t, link.Make(target, path, top))
	require.NoError(t, os.Mkdir(folder, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "index.js"), nil, 0o644))

	assert.FileExists(t, filepath.Join(path, "index.js"))
	assert.True(t, link.Leads(path, target))
	assert.False(t, link.Leads(path, top))
	listed, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Equal(t, fs.ModeSymlink, listed[0].Type())
	resolved, _ := filepath.EvalSymlinks(path)
	assert.Equal(t, folder, resolved)

	require.NoError(t, os.RemoveAll(filepath.Dir(path)))
	assert.FileExists(t, filepath.Join(folder, "index.js"))
}

func TestALinkToAFileIsCurrentOrKnownNotToBe(t *testing.T) {
	file, path := filepath.Join(t.TempDir(), "tool.cmd"), filepath.Join(t.TempDir(), "tool.cmd")
	require.NoError(t, os.WriteFile(file, []byte("one"), 0o644))
	require.NoError(t, link.Make(file, path, file))
	assert.True(t, link.Leads(path, file))
	require.NoError(t, os.WriteFile(file, []byte("another"), 0o644))
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(content) == "another", link.Leads(path, file))
}
