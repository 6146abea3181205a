package golang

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

func markerProject(t *testing.T, build string) markertest.Project {
	t.Helper()
	fixture.Need(t, "go")
	archive, err := os.ReadFile(filepath.Join("testdata", "marks.txtar"))
	require.NoError(t, err)
	return markertest.Project{Language: Language{}, Archive: string(archive), Build: "go " + build + " -trimpath -o ../program", Run: "./program"}
}

func TestMarksShowWhatRan(t *testing.T) {
	markerProject(t, "build -C marked").CheckMarks(t, "marked/main.go")
}

func TestMarksInAnExternalTestPackage(t *testing.T) {
	markerProject(t, "test -C tested -c").CheckMarks(t, "tested/a_test.go")
}

func TestOldBodiesRunAsTheyDid(t *testing.T) {
	markerProject(t, "build -C edited").CheckOldBodies(t, "edited/main.go")
}

func TestOldBodiesThatAreRefused(t *testing.T) {
	const kind, imports, deeper = "it was another kind of function", "its old body needs an import that is gone", "its old body cannot run a call deeper"
	for subject, want := range map[string]string{
		"func F(a «int¦string») {}":                                                     source.Misfit,
		"func F() «¦error» { panic(1) }":                                                source.Misfit,
		"«const n = 1¦»\nfunc F() int { return «n¦1» }":                                 source.Misfit,
		"type T struct{ «a¦b» int }\nfunc (t T) F() int { return t.«a¦b» }":             source.Misfit,
		"var n = «1¦1.5»\nfunc F() int { return «n¦int(n)» }":                           source.Misfit,
		"func g(«¦int») {}\nfunc F() { g(«¦1») }":                                       source.Misfit,
		"func F() { «n := 1;¦» g := func() int { return «n¦1» }; g() }":                 source.Misfit,
		"type T int\nfunc (t «T¦*T») F() {}":                                            kind,
		"var F = func(«a¦b» int) {}":                                                    kind,
		"«import \"example.org/gone\"¦»\nfunc F() { «gone.G()¦» }":                      imports,
		"import \"«math¦crypto»/rand\"\nfunc F() { rand.«Int()¦Text()» }":               imports,
		"func F() { «recover()¦» }":                                                     deeper,
		"import \"runtime\"\nfunc F() { runtime.Caller(«1¦2») }":                        deeper,
		"func F(a «interface{}¦any») { shared(«1¦2») }":                                 "",
		"import \"example.org/go.odd\"\nfunc F() { odd.G(«1¦2») }":                      "",
		"import \"sync\"\ntype T struct{ sync.Mutex }\nfunc (t *T) F() { «t.Lock()¦» }": "",
	} {
		archive := "-- go.mod --\nmodule example.com/m\n-- b.go --\npackage a\nfunc shared(int) {}\n-- a.go --\npackage a\n" + subject
		assert.Equal(t, want, markertest.Project{Language: Language{}, Archive: archive}.Refusal(t, "a.go"), subject)
	}
}
