package python

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/langs/internal/markertest"
)

func markerProject(t *testing.T, run string) markertest.Project {
	t.Helper()
	fixture.Need(t, "python3")
	archive, err := os.ReadFile(filepath.Join("testdata", "marks.txtar"))
	require.NoError(t, err)
	return markertest.Project{Language: Language{}, Archive: string(archive), Run: run}
}

func TestMarksShowWhatRan(t *testing.T) {
	markerProject(t, "python3 marked.py").CheckMarks(t, "marked.py")
}

func TestMarksInATestFileKeepTheMessagesOfPytest(t *testing.T) {
	markerProject(t, fixture.Venv(t)+"/bin/pytest -q | grep -E '^(E |>|test_a.py:)'").CheckMarks(t, "test_a.py")
}

func TestOldBodiesRunAsTheyDid(t *testing.T) {
	markerProject(t, "python3 edited.py").CheckOldBodies(t, "edited.py")
}

func TestOldBodiesThatAreRefused(t *testing.T) {
	const kind, parameters, names = "it was another kind of function", "its parameters were too different", "its two bodies use a name in different ways"
	for subject, want := range map[string]string{
		"«¦async »def f(): return 1":                                  kind,
		"def f(): «return¦yield» 1":                                   kind,
		"«¦@cache\n»def f(): return 1":                                kind,
		"@route\ndef f(a: «int¦str»): return a":                       kind,
		"def f(a=«1¦2»): return a":                                    parameters,
		"def f(a«¦, b»): return a":                                    parameters,
		"def f(«a, b¦b, a»): return a":                                parameters,
		"n = 1\ndef f():\n «¦n = 2\n »return n":                       names,
		"n = 1\ndef f():\n «n = 2\n ¦»return n":                       names,
		"def f():\n «¦global n\n »n = 2":                              names,
		"def f(): return «[n for n in n]¦(n := 1)»":                   names,
		"def f():\n «with g() as n: pass¦n»":                          names,
		"def f():\n «try: g()\n except E as n: pass¦n»":               names,
		"def f():\n «match g():\n  case [n]: pass¦n»":                 names,
		"def f():\n «import n.m¦n»":                                   names,
		"def f(): return «locals()¦1»":                                names,
		"«n = 1¦»\ndef f(): return «n¦1»":                             source.Misfit,
		"«from .b import h¦»\ndef f(): return «h()¦1»":                source.Misfit,
		"«from .gone import g¦»\ndef f(): return «g()¦1»":             source.Misfit,
		"«import p.gone¦»\ndef f(): return «p.gone¦1»":                source.Misfit,
		"class A:\n «def g(self): pass¦»\n def f(self): «self.g()¦1»": source.Misfit,
		"«from .b import g¦»\ndef f(): return «g()¦1»":                "",
		"«from . import b¦»\ndef f(): return «b.g()¦1»":               "",
		"«from p.b import g¦»\ndef f(): return «g()¦1»":               "",
		"def f(a):\n «return [n for n in a], g(n=a.n)¦n = 1»":         "",
		"def f(a):\n «def g(n: int, *m): return n, m¦n = m = 1»":      "",
	} {
		archive := "-- p/__init__.py --\n-- p/b.py --\ndef g(): pass\n-- p/a.py --\n" + subject
		assert.Equal(t, want, markertest.Project{Language: Language{}, Archive: archive}.Refusal(t, "p/a.py"), subject)
	}
}

func TestRefitBringsBackImports(t *testing.T) {
	const top, function = "'Doc.'\nfrom __future__ import annotations\n", "def f(): return j(1)\n"
	refitted := Language{}.Refit(source.NewTree("", nil), "a.py", []byte(top+function), []byte("from os.path import join as j, split\n"+function))
	assert.Equal(t, top+"from os.path import join as j\n"+function, string(refitted))
}
