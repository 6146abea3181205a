package python

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/virtualenv"
)

func write(t *testing.T, root, name, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
}

func treeOf(t *testing.T, archive string) *source.Tree {
	t.Helper()
	root := realPath(t.TempDir())
	var paths []string
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, root, file.Name, string(file.Data))
		paths = append(paths, file.Name)
	}
	return source.NewTree(root, paths)
}

// emptyFiles writes names as an archive.
func emptyFiles(names string) string {
	return "-- " + strings.Join(strings.Fields(names), " --\n-- ") + " --\n"
}

func TestDetect(t *testing.T) {
	const configured = "-- pyproject.toml --\n[tool.pytest.ini_options]\n"
	for name, c := range map[string]struct {
		archive string
		want    []string
	}{
		"no tests":         {emptyFiles("pyproject.toml tool.py"), nil},
		"no configuration": {emptyFiles("app/cart.py app/tests/test_cart.py app/tests/requirements.txt"), []string{"."}},
		"other test names": {"-- setup.cfg --\n\ufeff[tool:pytest]\r\n-- check_cart.py --\n", []string{"."}},
		"side by side":     {emptyFiles("a/setup.py a/test_a.py b/pytest.ini b/tests/b_test.py c/setup.py c/c.py"), []string{"a", "b"}},
		"a workspace":      {configured + emptyFiles("libs/a/pyproject.toml libs/a/tests/test_a.py"), []string{"."}},
		"own environment":  {configured + emptyFiles("a/pyproject.toml a/.venv/pyvenv.cfg a/test_a.py test_top.py"), []string{".", "a"}},
		"fixtures":         {emptyFiles("testdata/a/pytest.ini testdata/a/test_a.py node_modules/x/test_x.py"), nil},
	} {
		assert.Equal(t, c.want, Pytest.Detect(treeOf(t, c.archive), false), name)
	}
	assert.Equal(t, []string{"."}, Pytest.Detect(treeOf(t, emptyFiles("tool.py")), true))
}

func TestTheProjectsOwnEnvironmentsComeFirst(t *testing.T) {
	tree := treeOf(t, emptyFiles(`app/pyproject.toml app/a/pyvenv.cfg app/a/bin/python app/venv/pyvenv.cfg app/venv/bin/python
		app/env/settings.py .venv/pyvenv.cfg .venv/bin/python active/x/bin/python uv/x/bin/python`))
	t.Setenv("PATH", "")
	t.Setenv("VIRTUAL_ENV", tree.Abs("active/x"))
	t.Setenv("UV_PROJECT_ENVIRONMENT", "../uv/x")
	var want []string
	for _, environment := range []string{"app/venv", "app/a", "uv/x", ".venv", "active/x"} {
		want = append(want, tree.Abs(environment+"/bin/python"))
	}
	assert.Equal(t, want, Pytest.candidates(tree, "app"))
}

func TestFindsAnEnvironmentByTheHashOfItsProject(t *testing.T) {
	home := treeOf(t, emptyFiles("shop-58fqC6Q1-py3.12/pyvenv.cfg shop-AAAAAAAA-py3.12/pyvenv.cfg"))
	t.Setenv("POETRY_VIRTUALENVS_PATH", home.Root)
	assert.Equal(t, []string{home.Abs("shop-58fqC6Q1-py3.12")}, virtualenv.Managed(source.NewTree("/srv/shop", []string{"pyproject.toml"}), "."))
}

func TestLocate(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("VIRTUAL_ENV", "")
	const environment = "-- .venv/pyvenv.cfg --\nversion = 3.12.1\n-- .venv/bin/python --\n"
	tree := treeOf(t, environment+emptyFiles(".venv/lib/python3.12/site-packages/pytest-8.3.0.dist-info/RECORD"))
	found, err := Pytest.Locate(t.Context(), tree, ".")
	require.NoError(t, err)
	assert.Contains(t, found.Version, "pytest 8.3.0 on Python 3.12.1")
	assert.Equal(t, tree.Abs(".venv/bin/python"), string(found.Planted[interpreterFile]))

	tree = treeOf(t, environment)
	_, err = Pytest.Locate(t.Context(), tree, ".")
	require.ErrorContains(t, err, tree.Abs(".venv/bin/python")+" -m pip install pytest")
}
