package python

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

func TestChoosesTheProjectsOwnRunner(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("VIRTUAL_ENV", "")
	const (
		cases     = "-- test_a.py --\nclass A(TestCase): pass\n"
		functions = "-- test_b.py --\ndef test_b(): pass\n"
		manage    = "-- manage.py --\nexecute_from_command_line()\n"
		bare      = "-- .venv/pyvenv.cfg --\n-- .venv/bin/python --\n"
		pytest    = bare + "-- .venv/lib/python3.12/site-packages/pytest-8.3.0.dist-info/RECORD --\n"
		plugin    = pytest + "-- .venv/lib/python3.12/site-packages/pytest_django-4.9.0.dist-info/RECORD --\n"
	)
	for archive, want := range map[string]Runner{
		cases: Unittest, functions: Pytest, cases + functions: Pytest,
		bare + cases + functions: Unittest, bare + functions: Pytest, pytest + cases: Pytest,
		pytest + "-- tests.py --\nclass A(TestCase): pass\n":             Unittest,
		pytest + cases + "-- Makefile --\ntest:\n\tpython -m unittest\n": Unittest,
		bare + cases + "-- tox.ini --\n[testenv]\ncommands = pytest\n":   Unittest,
		pytest + manage + cases + functions:                              Django,
		plugin + manage + cases:                                          Django,
		plugin + manage + functions:                                      Pytest,
		plugin + manage + cases + "-- pytest.ini --\n":                   Pytest,
		bare + manage + cases + "-- pytest.ini --\n":                     Django,
		pytest + cases + "-- manage.py --\nfrom flask_script import *\n": Pytest,
	} {
		assert.Equal(t, []string{"."}, want.Detect(treeOf(t, archive), false), archive)
	}
}

func TestAProjectWithAnEnvironmentNeverGetsThePytestOnPath(t *testing.T) {
	t.Setenv("PATH", fixture.Venv(t)+"/bin")
	t.Setenv("VIRTUAL_ENV", "")
	_, err := Pytest.Locate(t.Context(), treeOf(t, cart), ".")
	require.NoError(t, err)
	tree := treeOf(t, emptyFiles(".venv/pyvenv.cfg .venv/bin/python"))
	_, err = Pytest.Locate(t.Context(), tree, ".")
	require.ErrorContains(t, err, tree.Abs(".venv/bin/python")+" -m pip install pytest")
}
