package jvm

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"

	"gutcheck/internal/source"
)

// unrunTests matches the tests that the unit-test task leaves out, with the words for them.
var unrunTests = []struct {
	path *regexp.Regexp
	kind string
}{
	{regexp.MustCompile(`(^|/)src/android(Test|InstrumentedTest|DeviceTest)\w*/`), "an instrumented test, which needs a device"},
	{regexp.MustCompile(`(^|/)src/(js|wasm|web)\w*Test/`), "a JS or Wasm test, and only JVM tests are run"},
	{regexp.MustCompile(`(^|/)src/(` + nativeTargets + `)\w*Test/`), "a native test, and only JVM tests are run"},
	{regexp.MustCompile(`(^|/)src/(it|(int|integration|functional|e2e)-?[tT]est)/|[a-z]IT\.\w+$`), "an integration test, and only unit tests are run"},
}

const nativeTargets = `native|androidNative|apple|ios|macos|tvos|watchos|linux|mingw`

type unrunKey struct{}

// namedElsewhere maps each word of those tests to a sentence about the first that has it.
func namedElsewhere(tree *source.Tree) map[string]string {
	return source.Cached(tree, unrunKey{}, func() map[string]string {
		reasons := map[string]string{}
		for _, file := range slices.Backward(tree.Paths) {
			if extension := path.Ext(file); extension != ".java" && extension != ".kt" {
				continue
			}
			for _, tests := range unrunTests {
				if tests.path.MatchString(file) {
					reason := fmt.Sprintf("%s may reach it, but is %s", file, tests.kind)
					for word := range words(tree.Read(file)) {
						reasons[word] = reason
					}
				}
			}
		}
		return reasons
	})
}

// noteUnrunTests marks the functions that such a test names, and what those call in their own file, so that they
// are not called untested.
func noteUnrunTests(tree *source.Tree, content []byte, functions []source.Function) {
	named := namedElsewhere(tree)
	called := map[string]string{}
	for grew := len(named) > 0; grew; {
		grew = false
		for i, function := range functions {
			reason := cmp.Or(named[function.Name], called[function.Name])
			if reason == "" || function.Unbuilt != "" {
				continue
			}
			functions[i].Unbuilt, grew = reason, true
			for word := range words(content[function.Span.Start:function.Span.End]) {
				called[word] = reason
			}
		}
	}
}
