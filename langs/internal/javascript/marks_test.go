package javascript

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

func markerProject(t *testing.T, name, build, run string) markertest.Project {
	t.Helper()
	fixture.Need(t, "node")
	archive, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return markertest.Project{Language: Language{}, Archive: string(archive), Build: build, Run: run}
}

func TestMarksShowWhatRan(t *testing.T) {
	markerProject(t, "marks.txtar", "", "node subject.cjs").CheckMarks(t, "subject.cjs")
}

func TestMarksInATestFileLeaveJestItsDocblockAndItsMocks(t *testing.T) {
	markerProject(t, "marks.txtar", "ln -s "+fixture.NodeModules(t)+" node_modules", "node_modules/.bin/jest -i >log 2>&1 || { cat log; exit 1; }").CheckMarks(t, "a.test.ts")
}

func TestOldBodiesRunAsTheyDid(t *testing.T) {
	markerProject(t, "old.txtar", "", "node subject.mjs").CheckOldBodies(t, "subject.mjs")
	markerProject(t, "old.txtar", "", "node subject.cjs").CheckOldBodies(t, "subject.cjs")
}

func TestOldBodiesWithTypesAndJSX(t *testing.T) {
	bin := filepath.Join(fixture.NodeModules(t), ".bin")
	for _, build := range []string{"/tsc", "/esbuild --log-level=error --format=cjs --jsx-factory=h view.tsx --outfile=view.js"} {
		markerProject(t, "old.txtar", bin+build, "node view.js").CheckOldBodies(t, "view.tsx")
	}
}

func TestOldBodiesThatAreRefused(t *testing.T) {
	const kind, parameters, nested = "it was another kind of function", "its parameters were too different", "its old body cannot run inside today's"
	for subject, want := range map[string]string{
		"«¦async »function f() {}":                                              kind,
		"class A extends B { constructor() { super(«1¦2») } }":                  kind,
		"function f(«a¦a = next()») {}":                                         parameters,
		"function f(«a¦{a}») {}":                                                parameters,
		"const f = («a, b¦a») => a":                                             parameters,
		"const f = (a = «1¦2») => a":                                            parameters,
		"app.use(function («¦error, »a, b, c) {})":                              parameters,
		"function f(a) { «a = 1;¦» return arguments[0] }":                       nested,
		"function f() { «import('./gone')¦» }":                                  nested,
		"function f() { «sql`a\nb`¦» }":                                         "its old body does not go on one line",
		"const n = 1; function f() { «¦const n = 2;» return n }":                "today's body hides a name that the old one uses",
		"«import {g} from './b'¦»\nfunction f() { «g()¦» }":                     "its old body needs an import that is gone",
		"«import {h} from './b'¦»\nfunction f() { «h()¦» }":                     source.Misfit,
		"«import {g} from './gone'¦»\nfunction f() { «g()¦» }":                  source.Misfit,
		"«const n = 1¦»\nfunction f() { return «n¦1» }":                         source.Misfit,
		"class A { «#n = 1;¦» f() { return «this.#n¦1» } }":                     source.Misfit,
		"class A { «g() {}¦» f() { return «this.g()¦1» } }":                     source.Misfit,
		"class A { «g() {}¦» f() { return this.«¦helper.»g() } }":               source.Misfit,
		"class A extends B { «g() {}¦» f() { return this.g()«¦ + 1» } }":        "",
		"function g() { «const n = 1;¦» function f() { return «n¦1» } }":        source.Misfit,
		"«const n = 1¦»\nfunction f() { return «[1].map((n) => n)¦[1].at(0)» }": "",
	} {
		project := markertest.Project{Language: Language{}, Archive: "-- b.js --\nexport function g() {}\n-- a.js --\n" + subject}
		assert.Equal(t, want, project.Refusal(t, "a.js"), subject)
	}
}

func TestRefitBringsBackImports(t *testing.T) {
	tree := treeOf(t, "-- b.js --\nexport function g() {}\nexport const k = 1")
	older := "import {g as h, k} from './b'\nfunction f() { h() }"
	assert.Equal(t, `import {g as h} from "./b";function f() { h() }`, string(Language{}.Refit(tree, "a.js", []byte("function f() { h() }"), []byte(older))))
}
