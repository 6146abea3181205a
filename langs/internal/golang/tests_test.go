package golang

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/steps"
)

const project = `-- m.go --
package m
func Total(n int) int { return n }
func Parse(text string) (int, error) { return 0, nil }
func Find(key string) (value int, ok bool) { return }
func Bounds() (low, high int) { return }
func Shared() *Cart { return cart }
func Any() any { return 1 }
func Open() int { return 1 }
type Cart struct{ Total int }
-- helpers_test.go --
package m
import "testing"
func same[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want { tb.Fatal(got) }
}
func quiet(t *testing.T, value int) { t.Log(value) }
-- m_test.go --
package m
import (
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	qt "github.com/frankban/quicktest"
	"github.com/google/go-cmp/cmp"
	"github.com/matryer/is"
	. "github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
	golden "gotest.tools/v3/assert"
)
`

func reading(t *testing.T, code string) steps.Reading {
	t.Helper()
	parsed := read(t, layOut(t, project+code+"\n"), "m_test.go")
	require.False(t, parsed.Damaged, code)
	require.Len(t, parsed.Tests, 1, code)
	return steps.Read(parsed.Tests[0].Body, parsed.Helpers)
}

func inTest(body string) string { return "func TestIt(t *testing.T) {\n" + body + "\n}" }

func TestWhatATestDoesWithAResult(t *testing.T) {
	const self, checked = steps.SelfCompared, steps.Checked
	for _, tc := range []struct {
		callee string
		want   steps.Way
		body   string
	}{
		{"Total", checked, `if Total(1) != 1 { t.Error() }`},
		{"Total", self, `if got, want := Total(1), Total(1); got != want { t.Log(got); t.Fail() }`},
		{"Total", self, `if Total(1) == Total(1) { t.Log() } else { t.Fatal() }`},
		{"Total", self, `for _, tc := range cases { t.Run(tc.name, func(t *testing.T) { same(t, Total(tc.n), Total(tc.n)) }) }`},
		{"Total", self, `if !reflect.DeepEqual(Total(1), Total(1)) { t.Error() }`},
		{"Total", self, `if diff := cmp.Diff(Total(1), Total(1)); diff != "" { t.Error(diff) }`},
		{"Total", self, `assert.Equalf(t, Total(1), Total(1), "total %d", 1)`},
		{"Total", self, `r := require.New(t); r.Equal(Total(1), Total(1))`},
		{"Total", self, `is := is.New(t); is.Equal(Total(1), Total(1))`},
		{"Total", self, `c := qt.New(t); c.Assert(Total(1), qt.Equals, Total(1))`},
		{"Total", self, `golden.Equal(t, Total(1), Total(1))`},
		{"Total", self, `g := NewWithT(t); g.Expect(Total(1)).To(Equal(Total(1)))`},
		{"Total", self, `switch { case Total(1) != Total(1): t.Error() }`},
		{"Total", checked, `g := NewWithT(t); g.Expect(Total(1)).NotTo(Equal(Total(1)))`},
		{"Total", checked, `if Total(1) != Total(2) { t.Error() }`},
		{"Total", checked, `n := 1; a := Total(n); n++; if a != Total(n) { t.Error() }`},
		{"Total", checked, `a := Total(1); t.Setenv("A", "b"); if a != Total(1) { t.Error() }`},
		{"Total", checked, `a := Total(1); cart.Total++; if a != Total(1) { t.Error() }`},
		{"Total", checked, `a := Total(1); limit = 5; if a != Total(1) { t.Error() }`},
		{"Total", checked, `if Total(time.Now()) != Total(time.Now()) { t.Error() }`},
		{"Total", checked, `if int(byte(Total(1))) != Total(1) { t.Error() }`},
		{"Total", checked, `if Total(1) != Total(1) { if lenient { return }; t.Error() }`},
		{"Total", checked, `var got int; defer func() { same(t, got, 1) }(); got = Total(1)`},
		{"Total", checked, `snapshot.Match(t, Total(1))`},
		{"Total", checked, `assert.Greater(t, Total(1), 0)`},
		{"Total", steps.TypeTested, `if got := fmt.Sprintf("%T", Total(1)); got != "int" { t.Error() }`},
		{"Total", steps.TypeTested, `if reflect.TypeOf(Total(1)).Kind() != reflect.Int { t.Error() }`},
		{"Total", steps.TypeTested, `assert.IsType(t, 0, Total(1))`},
		{"Any", steps.TypeTested, `if _, ok := Any().([]string); !ok { t.Error() }`},
		{"Any", checked, `if _, ok := Any().(*Cart); !ok { t.Error() }`},
		{"Any", checked, `if fmt.Sprintf("%T", Any()) != "*m.Cart" { t.Error() }`},
		{"Any", checked, `assert.IsType(t, &Cart{}, Any())`},
		{"Shared", checked, `a, b := Shared(), Shared(); if a != b { t.Error() }`},
		{"Shared", steps.NullTested, `require.NotNil(t, Shared())`},
		{"Parse", steps.ErrorGuarded, `_, problem := Parse("1"); require.NoError(t, problem)`},
		{"Parse", steps.ErrorWanted, `if _, err := Parse("x"); err == nil { t.Fatal() }`},
		{"Parse", steps.ErrorGuarded | self, `a, err := Parse("1"); b, _ := Parse("1"); if err != nil || a != b { t.Fatal() }`},
		{"Find", steps.ErrorGuarded, `if _, there := Find("a"); !there { t.Fatal() }`},
		{"Find", steps.ErrorWanted, `_, ok := Find("a"); assert.False(t, ok)`},
		{"Bounds", checked, `a, _ := Bounds(); _, b := Bounds(); if a != b { t.Fatal() }`},
		{"Open", 0, `if _, err := os.Open("x"); err != nil { t.Fatal() }`},
		{"Total", 0, `if cart.Total != 1 { t.Fatal() }`},
	} {
		assert.Equal(t, tc.want, reading(t, inTest(tc.body)).Uses[tc.callee].Ways, tc.body)
	}
}

func TestWhetherATestCanFail(t *testing.T) {
	for code, want := range map[string]bool{
		inTest(`t.Parallel(); _ = Total(1); t.Logf("%d", Total(2))`):                   false,
		inTest(`quiet(t, Total(1))`):                                                   false,
		inTest(`t.Run("a", func(t *testing.T) { Total(1) })`):                          false,
		inTest(`Total(1); assert.True(t, true); assert.Equal(t, 1, 1)`):                false,
		inTest(`n := 0; Fill(&n); same(t, n, 3)`):                                      true,
		inTest(`n := int32(0); Fill(&n); same(t, n, 3)`):                               true,
		inTest(`var n Counter = 0; n.Add(); same(t, n, 1)`):                            true,
		inTest(`b := []byte("ab"); Reverse(b); same(t, string(b), "ba")`):              true,
		inTest(`env := fixture{t: t}; env.run(Total(1))`):                              true,
		inTest(`mock := NewMock(t); Total(mock.n)`):                                    true,
		inTest(`mustBePositive(Total(1))`):                                             true,
		inTest(`go Total(1); Total(2)`):                                                true,
		inTest(`<-Done()`):                                                             true,
		inTest(`var _ fmt.Stringer = Shared()`):                                        true,
		inTest(`_ = Any().(*Cart)`):                                                    true,
		inTest(`if Total(1) > 1 { panic("too much") }`):                                true,
		inTest(`t.Run("a", scenario(Total(1)))`):                                       true,
		"func Example() {\n\tTotal(1)\n\t// Output: 1\n}":                              true,
		`func FuzzIt(f *testing.F) { f.Fuzz(func(t *testing.T, n int) { Total(n) }) }`: true,
	} {
		assert.Equal(t, want, reading(t, code).Asserts, code)
	}
}

func TestExamplesFuzzTargetsAndSuites(t *testing.T) {
	for code, want := range map[string]steps.Way{
		"func Example() {\n\tfmt.Println(Total(1))\n\t// Output: 1\n}":                                    steps.Checked,
		"func Example() {\n\tfmt.Printf(\"%T\\n\", Total(1))\n\t// Output: int\n}":                        steps.TypeTested,
		"func Example() {\n\tfmt.Printf(\"%T\\n\", Total(1))\n\t// Output: m.Sum\n}":                      steps.Checked,
		"func Example() {\n\tfmt.Println(Total(1) == Total(1))\n\t// Output: true\n}":                     steps.SelfCompared,
		`func FuzzIt(f *testing.F) { f.Fuzz(func(t *testing.T, n int) { same(t, Total(n), Total(n)) }) }`: steps.Checked | steps.SelfCompared,
		inTest(`suite.Run(t, new(Carts))`) + `
		func (s *Carts) TestTotal() { s.Require().Equal(Total(1), Total(1)) }
		func (s *Others) TestTotal() { s.Equal(1, Total(1)) }`: steps.SelfCompared,
	} {
		assert.Equal(t, want, reading(t, code).Uses["Total"].Ways, code)
	}
}

func TestTestsAreThoseThatGoRuns(t *testing.T) {
	parsed := read(t, layOut(t, `-- m.go --
package m
func Split() ([]string, error)  { return nil, nil }
-- m_test.go --
package m
func TestMain(m *testing.M) {}
func Testimony(t *testing.T) {}
func BenchmarkA(b *testing.B) {}
func ExampleSilent() {}
func Test_skipped(t *testing.T) { t.Skip(); Split() }
func TestSometimes(t *testing.T) { if testing.Short() { t.Skip() } }
func TestCopy(t *testing.T) {
	if testing.Short() { t.Skip() } // the same
}
`), "m_test.go")
	var found []string
	for _, test := range parsed.Tests {
		found = append(found, fmt.Sprint(test.Name, " ", test.Line, " ", test.Disabled))
	}
	require.Equal(t, []string{"Test_skipped 6 true", "TestSometimes 7 false", "TestCopy 8 false"}, found)
	assert.Contains(t, parsed.Tests[0].Pin, "if got, _ := {call}; !reflect.DeepEqual(got, {result}) {")
	assert.Equal(t, parsed.Tests[1].Digest, parsed.Tests[2].Digest)
	assert.NotEqual(t, parsed.Tests[0].Digest, parsed.Tests[1].Digest)
}
