package golang

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
)

// launchers are the packages, with those below them, through which a file may run code that it does not import.
var launchers = []string{
	"os/exec", "plugin", "golang.org/x/sys/execabs", "gotest.tools/v3/icmd", "github.com/onsi/gomega/gexec",
	"github.com/rogpeppe/go-internal/testscript", "rsc.io/script", "github.com/google/go-cmdtest",
}

// Links gives the other files of the package, and the production files of each package that the file imports.
func (Language) Links(tree *source.Tree, name string) source.Links {
	home := folderOf(tree, path.Dir(name))
	links := source.Links{Files: slices.Clone(home.production), Exact: true}
	if strings.HasSuffix(name, "_test.go") {
		links.Files = append(links.Files, home.tests...)
	}
	// The imports that were read before a syntax error still count.
	syntax, _ := parser.ParseFile(token.NewFileSet(), name, string(tree.Read(name)), parser.ImportsOnly|parser.SkipObjectResolution)
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if dir, ok := resolveImport(tree, name, imported); ok && dir != path.Dir(name) {
			links.Files = append(links.Files, folderOf(tree, dir).production...)
		}
		links.Open = links.Open || slices.ContainsFunc(launchers, func(launcher string) bool { return source.Within(imported, launcher) })
	}
	links.Files = slices.DeleteFunc(links.Files, func(linked string) bool { return linked == name })
	return links
}

// resolveImport finds the folder of an imported package. Any module of the repository may provide it:
// whether go.work or a replace directive really leads there shows when the tests run.
func resolveImport(tree *source.Tree, importer, imported string) (dir string, ok bool) {
	home, _ := gobuild.ModuleOf(tree, importer)
	longest := 0
	for _, module := range slices.Concat([]gobuild.Module{home}, replacements(tree, home), gobuild.Modules(tree)) {
		if len(module.Path) > longest && source.Within(imported, module.Path) {
			if found := path.Join(module.Dir, imported[len(module.Path):]); len(folderOf(tree, found).production) > 0 {
				dir, longest = found, len(module.Path)
			}
		}
	}
	return dir, longest > 0
}

type replacementsKey string

// replacements lists the folders that a module's go.mod puts in place of other modules.
func replacements(tree *source.Tree, module gobuild.Module) []gobuild.Module {
	return source.Cached(tree, replacementsKey(module.Dir), func() (found []gobuild.Module) {
		name := path.Join(module.Dir, "go.mod")
		parsed, err := modfile.Parse(name, tree.Read(name), nil)
		if err != nil {
			return nil
		}
		for _, replace := range parsed.Replace {
			if strings.HasPrefix(replace.New.Path, ".") {
				found = append(found, gobuild.Module{Dir: path.Join(module.Dir, replace.New.Path), Path: replace.Old.Path})
			}
		}
		return found
	})
}
