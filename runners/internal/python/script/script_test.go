package script_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/runners/internal/python/script"
)

func treeOf(t *testing.T, archive string) *source.Tree {
	t.Helper()
	root, parsed := filepath.Join(t.TempDir(), "a project"), txtar.Parse([]byte(archive))
	var paths []string
	for _, file := range parsed.Files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, file.Name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, file.Name), file.Data, 0o644))
		paths = append(paths, file.Name)
	}
	return source.NewTree(root, paths)
}

// shown writes the command for dir as "FOLDER: VARIABLES FLAGS RUNNER ARGUMENTS", with the copy at /copy.
func shown(tree *source.Tree, dir string) string {
	commands := script.For(tree, dir)
	if len(commands) == 0 {
		return ""
	}
	c := script.Joined(commands).MovedTo("/copy")
	return c.Dir + ": " + strings.Join(append(append(append(c.Env, c.PythonFlags...), c.Runner), c.Args...), "|")
}

const manage = "-- manage.py --\nexecute_from_command_line()\n"

func TestReadsTheTestCommand(t *testing.T) {
	for archive, want := range map[string]string{
		`-- Makefile --
include .env.test
export
PY ?= uv run --with pytest python # the interpreter
ifdef NOT_SET
FLAGS = --wrong
else ifeq ($(MODE),test)
FLAGS := -c ci.ini
else
FLAGS = --wrong
endif
define HELP
test: nothing
endef
test: export DATA = $(CURDIR)/data
test: lint
	@$(PY) -Werror -m pytest $(FLAGS) \
		-n $(shell nproc) -m "not slow" $(ARGS)
lint:
	ruff check .
-- .env.test --
MODE=test
`: ".: DATA=/copy/data|FLAGS=-c ci.ini|MODE=test|PY=uv run --with pytest python|-Werror|pytest|-c|ci.ini|-m|not slow",
		"-- Makefile --\ntest:\n\t$(MAKE) unit K=1\n\tpytest -m slow\nunit:\n\tpytest -q -m 'not slow'\n":   ".: K=1|pytest|-q",
		manage + "-- Makefile --\ntest:\n\tcoverage run --source django ./manage.py test --settings=a.ci\n": ".: django|./manage.py|test|--settings=a.ci",
		manage + "-- Makefile --\ntest:\n\tdocker compose run web python manage.py test\n":                  "",
		`-- scripts/test.sh --
set -eu
cd "$(dirname "$0")/.."
. .venv/bin/activate
set -a; source ci.env; set +a
if [ -n "${NOT_SET:-}" ]; then export WRONG=1; fi
LOCAL=1; export KEY=$(openssl rand)
PYTHONPATH="$PWD/a:$PWD/b" bash scripts/inner.sh "$@" -v
-- scripts/inner.sh --
exec python3 -m unittest discover -s tests "$@"
-- ci.env --
MODE="a b"
`: ".: MODE=a b|PYTHONPATH=/copy/a:/copy/b|unittest|discover|-s|tests|-v",
		`-- tox.ini --
[testenv]
set_env =
    MODE = {env:NOT_SET:test}
    py38: OLD = 1
    OUT = {envtmpdir}/x
commands =
    - django-admin test --settings=tests.settings {posargs:tests}
[testenv:lint]
commands = pytest --wrong
`: ".: MODE=test|django|django|test|--settings=tests.settings|tests",
		"-- tox.toml --\n[env_run_base]\nset_env = {A = '1'}\ncommands = [['pytest', '-k', 'a b', {replace = 'posargs'}]]\n":    ".: A=1|pytest|-k|a b",
		"-- justfile --\nexport A := '1'\n\ntest *args='-q':\n    @poetry run pytest {{ args }}\n\nlint:\n    pytest --wrong\n": ".: A=1|pytest|-q",
		"-- pyproject.toml --\n[tool.poe.tasks]\ntest = {cmd = 'pytest -q', env = {A = '1'}}\n":                                 ".: A=1|pytest|-q",
		"-- pyproject.toml --\n[tool.hatch.envs.default.scripts]\ntest = 'pytest {args:tests}'\n":                               ".: pytest|tests",
		"-- Pipfile --\n[scripts]\ntest = 'python -m unittest'\n-- .env --\nA=1\n":                                              ".: A=1|unittest",
	} {
		assert.Equal(t, want, shown(treeOf(t, archive), "."), archive)
		windows := strings.NewReplacer(" --\n", " --\n\ufeff", "\n-- ", "\r\n-- ", "\n", "\r\n").Replace(archive)
		assert.Equal(t, want, shown(treeOf(t, strings.ReplaceAll(windows, "\ufeff-- ", "-- ")), "."), "as saved on Windows: %s", archive)
	}
}

func TestAScriptAboveCountsForTheProjectsThatItTests(t *testing.T) {
	tree := treeOf(t, "-- Makefile --\ntest:\n\tcd a && A=1 pytest\n\tB=1 pytest b/tests\n-- a/x.py --\n-- b/tests/x.py --\n-- c/x.py --\n")
	assert.Equal(t, []string{"a: A=1|pytest", ".: B=1|pytest|b/tests", ""}, []string{shown(tree, "a"), shown(tree, "b"), shown(tree, "c")})
}

func TestTheUsersSettingsWin(t *testing.T) {
	tree := treeOf(t, "-- test.sh --\nA=script B=$A pytest\n")
	tree.Env = map[string]string{"A": "mine"}
	assert.NotContains(t, shown(tree, "."), "A=")
}

func TestReadingChangesNothingAndEnds(t *testing.T) {
	tree := treeOf(t, `-- test.sh --
echo gone >kept.txt; rm kept.txt; touch made; echo x >>made
pytest
cat <(echo x)
./test.sh
while true; do sleep 1; done
-- Makefile --
A = $(A) $(A)
include Makefile
test: test
	make test $(A)
-- kept.txt --
here
`)
	assert.Equal(t, ".: pytest", shown(tree, "."))
	assert.Equal(t, "here\n", string(tree.Read("kept.txt")))
	assert.NoFileExists(t, tree.Abs("made"))
}
