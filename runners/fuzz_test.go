package runners_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/langs"
	"gutcheck/runners"
)

// FuzzProjectFiles gives one text to every reader of manifests, build files and imports.
func FuzzProjectFiles(f *testing.F) {
	for _, seed := range []string{
		`{"name":"p","workspaces":["a"],"main":"a","exports":{".":{"import":["./a.ts"]}},"imports":{"#a":"./a.ts"},"scripts":{"test":"jest"},"devDependencies":{"ava":"1"}}`,
		`{"extends":["./tsconfig.json"], /* c */ "compilerOptions":{"baseUrl":"a","paths":{"@/*":["*"]},},"references":[{"path":"."}]}`,
		"[package]\nname='p'\n[lib]\npath='a.rs'\n[workspace]\nmembers=['a']\n[dependencies]\nb={path='.',package='p'}\n[tool.pytest.ini_options]",
		"module p\ngo 1.22\nuse ./a\nreplace b => ./b", "<project><!-- c --><modules><module>a</module></modules></project>",
		"import a from '@/a'; require('#a'); export default { alias: { '@': path.resolve('a') } }\nfrom . import a\nmod a; use p::a;\npackage a; import a.B;",
	} {
		f.Add(seed)
	}
	manifests := strings.Fields("package.json tsconfig.json vitest.config.ts Cargo.toml go.mod go.work pyproject.toml setup.cfg pom.xml settings.gradle build.gradle " +
		"b.ts b.py b.rs b.go B.java B.kt")
	sources := map[string]string{
		"a.test.ts": "import '@/a'; import '#a'; import 'p/a'; import 'p'", "src/lib.rs": "use b::A; fn f() -> A { A }", "a_test.go": `package a; import "p/a"`,
	}
	root, paths := f.TempDir(), slices.Concat(manifests, slices.Collect(maps.Keys(sources)))
	for name, content := range sources {
		require.NoError(f, store.Write(filepath.Join(root, name), []byte(content)))
	}
	for _, name := range manifests[1:] {
		require.NoError(f, os.Symlink(manifests[0], filepath.Join(root, name)))
	}
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, "..") || strings.Contains(content, "scripts") && strings.ContainsAny(content, "*?") {
			t.Skip("it may lead out of the test's own folder")
		}
		require.NoError(t, os.WriteFile(filepath.Join(root, manifests[0]), []byte(content), 0o600))
		tree := source.NewTree(root, paths)
		for _, runner := range runners.All() {
			assert.Subset(t, []string{"."}, runner.Detect(tree, false), runner.Name())
		}
		for _, name := range paths {
			if language, _ := langs.For(name); language != nil {
				language.Links(tree, name)
			}
		}
		for name, code := range sources {
			language, _ := langs.For(name)
			_, err := language.Parse(tree, name, []byte(code))
			require.NoError(t, err)
		}
	})
}
