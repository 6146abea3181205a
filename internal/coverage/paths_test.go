package coverage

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
)

func TestLocator(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "app"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(root, "app", "Till.kt"), []byte("package com.shop\n"), 0o644))
	tree := source.NewTree(root, strings.Fields("index.js lib/a.js web/index.js web/lib/a.js src/shop/util.py app/Till.kt "+
		"one/src/main/java/p/A.java two/src/main/java/p/A.java"))
	for _, test := range []struct{ name, dirs, roots, written, want, ambiguous string }{
		{name: "the longest end wins", written: "/ci/web/lib/a.js", want: "web/lib/a.js"},
		{name: "from the export's project", dirs: "web", written: "lib/a.js ./index.js", want: "web/index.js web/lib/a.js"},
		{name: "up from the export", written: "../lib/a.js", want: "lib/a.js"},
		{name: "Windows", written: `C:\ci\web\index.js`, want: "web/index.js"},
		{name: "a URL", written: "file:///ci/lib/a.js", want: "lib/a.js"},
		{name: "a dependency's namesake", written: "/ci/node_modules/x/index.js"},
		{name: "a deleted namesake", written: "/ci/lib/a.js /ci/old/index.js", want: "lib/a.js"},
		{name: "a deleted namesake here", written: "ROOT/old/index.js"},
		{name: "an installed copy", written: "ROOT/.tox/lib/site-packages/shop/util.py", want: "src/shop/util.py"},
		{name: "a bare name is not enough", written: "/usr/lib/python3/ctypes/util.py"},
		{name: "Cobertura's sources", roots: "/ci/web", written: "index.js", want: "web/index.js"},
		{name: "a package that is no folder", written: "com/shop/Till.kt", want: "app/Till.kt"},
		{name: "a class in the export's module", dirs: "two", written: "p/A.java", want: "two/src/main/java/p/A.java"},
		{name: "a class in two modules", written: "p/A.java", ambiguous: "p/A.java"},
	} {
		t.Run(test.name, func(t *testing.T) {
			report := &Report{Files: map[string]*File{}, Roots: strings.Fields(test.roots)}
			for written := range strings.FieldsSeq(test.written) {
				report.file(strings.ReplaceAll(written, "ROOT", root))
			}
			files, ambiguous := Locator{Tree: tree, Dirs: strings.Fields(test.dirs + " .")}.Files(report)
			assert.Equal(t, test.want, strings.Join(slices.Sorted(maps.Keys(files)), " "))
			assert.Equal(t, test.ambiguous, strings.Join(ambiguous, " "))
		})
	}
}
