package javascript

import (
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

// In the order in which an import with no extension tries them.
var extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts", ".vue", ".svelte", ".astro"}

var (
	ignoredFolders = []string{
		"testdata", "__fixtures__", "__snapshots__", ".next", ".nuxt", ".yarn", ".storybook", ".svelte-kit", ".astro", "flow-typed",
	}
	testFolders = []string{"test", "tests", "__tests__", "__test__", "__mocks__", "test-utils", "test-helpers", "cypress"}
	// Below a source folder, these names are a product's own.
	outerIgnoredFolders = []string{"dist", "build", "out", "coverage"}
	outerTestFolders    = []string{"spec", "specs", "e2e"}
	sourceFolders       = []string{"src", "lib", "app"}

	// Role is asked of every file in the repository, and a pattern that is not anchored at its start is slow.
	ignoredEndings = []string{
		".min", "-min", ".bundle", "-bundle", ".d", ".stories", ".story", ".test-d", ".spec-d", ".bench",
		".fixture", ".fixtures",
	}
	testEndings = []string{".test", "_test", "-test", ".tests", ".spec", ".e2e", ".e2e-spec", ".cy", ".mock", ".mocks"}
	testStem    = compile(`^(tests?|setupTests|(jest|vitest|mocha|test)[.-]setup|test-?([uU]tils|[hH]elpers?))$`)
	toolStem    = compile(`^(\.|(?i:gulpfile|gruntfile))`)
	configStem  = compile(`\.(config|conf|workspace)(\.\w+)?$`)
)

// Role implements source.Language.
func (Language) Role(name string) source.Role {
	extension := path.Ext(name)
	if !slices.Contains(extensions, extension) {
		return source.Foreign
	}
	if dir := path.Dir(name); convention.IsVendored(dir) || convention.IsGeneratedPath(dir, path.Base(name)) {
		return source.Ignored
	}
	stem := strings.TrimSuffix(path.Base(name), extension)
	endsIn := func(ending string) bool { return strings.HasSuffix(stem, ending) }
	isTest, inSources := slices.ContainsFunc(testEndings, endsIn) || testStem().MatchString(stem), false
	role := source.Production
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		switch {
		case slices.Contains(ignoredFolders, folder):
			return source.Ignored
		case (folder == "fixtures" || folder == "fixture") && (role == source.TestCode || !isTest):
			return source.Ignored
		case !inSources && role == source.Production && !isTest && slices.Contains(outerIgnoredFolders, folder):
			return source.Ignored
		case slices.Contains(testFolders, folder), !inSources && slices.Contains(outerTestFolders, folder):
			role = source.TestCode
		}
		inSources = inSources || slices.Contains(sourceFolders, folder)
	}
	switch {
	case isTest:
		return source.TestCode
	case slices.ContainsFunc(ignoredEndings, endsIn), strings.HasPrefix(stem, ".pnp"),
		!inSources && (toolStem().MatchString(stem) || configStem().MatchString(stem)):
		return source.Ignored
	}
	return role
}

func isTypeScript(name string) bool {
	return strings.Contains(path.Ext(name), "ts")
}
