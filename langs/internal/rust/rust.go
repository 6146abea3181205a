// Package rust reads Rust source and puts guards in it.
package rust

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

// Language is Rust.
type Language struct{}

// Name implements source.Language.
func (Language) Name() string { return "rust" }

// Role follows cargo's layout. Below src, any name may be a module's, so there Parse goes by cfg(test).
func (Language) Role(file string) source.Role {
	if path.Ext(file) != ".rs" {
		return source.Foreign
	}
	folders := strings.Split(path.Dir(file), "/")
	src := slices.Index(folders, "src")
	if src >= 0 {
		folders = folders[:src]
	}
	above := path.Join(folders...)
	switch {
	case convention.Under(above, "target", "testdata", "fixtures", "fuzz_targets", "benches"), convention.IsVendored(above),
		convention.IsGeneratedPath(above, path.Base(file)):
		return source.Ignored
	case convention.Under(above, "tests"):
		return source.TestCode
	case src < 0 && (convention.Under(above, "examples") || path.Base(file) == "build.rs"):
		return source.Ignored
	}
	return source.Production
}

var (
	renaming     = regexp.MustCompile(`(\w+)\s+as\s+(\w+)`)
	useStatement = regexp.MustCompile(`\buse\s[^;]*;`)
	startsChild  = regexp.MustCompile(`\bCommand::|CARGO_BIN_EXE_|cargo_bin|#\[path\b|\binclude!`)
)

// Links treats a crate as one unit: any file may use any other, and all of the packages that it depends on.
// To keep the graph small, files link to the root of their library or binary, and that links to the rest.
func (l Language) Links(tree *source.Tree, file string) source.Links {
	content := tree.Read(file)
	links := source.Links{Open: startsChild.Match(content)}
	for _, statement := range useStatement.FindAll(content, -1) {
		for _, match := range renaming.FindAllSubmatch(statement, -1) {
			links.Aliases = append(links.Aliases, source.Alias{Name: string(match[2]), Of: string(match[1])})
		}
	}
	owner := cargotoml.Owner(tree, file)
	if owner == nil {
		links.Open = true
		return links
	}
	own := l.production(tree, owner)
	if len(own) > 0 && own[0] != file {
		links.Files = []string{own[0]}
		return links
	}
	links.Files = slices.Clone(own)
	for _, dependency := range owner.LocalDependencies(tree) {
		if files := l.production(tree, dependency); len(files) > 0 {
			links.Files = append(links.Files, files[0])
		}
	}
	slices.Sort(links.Files)
	return links
}

type productionKey string

// production lists a package's production files, with the root of its library first.
func (l Language) production(tree *source.Tree, owner *cargotoml.Manifest) []string {
	return source.Cached(tree, productionKey(owner.Dir), func() []string {
		var files []string
		for _, file := range tree.Under(owner.Dir) {
			if file == owner.LibRoot() {
				files = slices.Insert(files, 0, file)
			} else if l.Role(file) == source.Production && cargotoml.Owner(tree, file) == owner {
				files = append(files, file)
			}
		}
		return files
	})
}
