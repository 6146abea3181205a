package python

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

var (
	importStatement = regexp.MustCompile(`(?m)(?:^\x{feff}?|[:;>])[ \t]*(?:lazy[ \t]+)?(?:from[ \t]*([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|(?:\\\r?\n|[^\n#;])*)`)
	lineComment     = regexp.MustCompile(`#.*`)
	// quotedModule is a dotted name in a string, as in pytest_plugins, mock.patch or a framework's settings.
	quotedModule = regexp.MustCompile(`["'](\w+(?:\.\w+)+)["':]`)
	loadsUnseen  = regexp.MustCompile(`\b(subprocess|importlib|__import__|runpy|pkgutil|pkg_resources|pexpect|pytester|` +
		`script_runner|os\.(system|popen|exec|spawn)\w*|create_subprocess_\w+|django|celery)\b|\b(exec|eval)\(`)
)

// imported is one name that an import statement binds.
type imported struct {
	module string // with the leading dots of a relative import
	name   string // "" for "import module"
	alias  string
}

// importsIn finds imports by pattern, which is far cheaper than parsing. It sees those of doctests too.
func importsIn(content string) []imported {
	var found []imported
	for _, match := range importStatement.FindAllStringSubmatch(content, -1) {
		for part := range strings.SplitSeq(lineComment.ReplaceAllString(match[2], ""), ",") {
			words := strings.FieldsFunc(part, func(char rune) bool { return strings.ContainsRune(" \t\r\n\\()", char) })
			if len(words) == 0 {
				continue
			}
			next := imported{module: match[1], name: words[0]}
			if match[1] == "" {
				next = imported{module: words[0]}
			}
			if len(words) == 3 && words[1] == "as" {
				next.alias = words[2]
			}
			found = append(found, next)
		}
	}
	return found
}

// Links says which files of the repository a file imports, or has loaded for it by pytest.
func (l Language) Links(tree *source.Tree, name string) source.Links {
	content := string(tree.Read(name))
	links := source.Links{Open: loadsUnseen.MatchString(content)}
	for _, each := range importsIn(content) {
		files := each.files(tree, name)
		links.Files = append(links.Files, files...)
		links.Open = links.Open || len(files) == 0 && strings.HasPrefix(each.module, ".")
		if each.name != "" && each.alias != "" && each.alias != each.name {
			links.Aliases = append(links.Aliases, source.Alias{Name: each.alias, Of: each.name})
		}
	}
	for _, match := range quotedModule.FindAllStringSubmatch(content, -1) {
		links.Files = append(links.Files, imported{module: match[1]}.files(tree, name)...)
	}
	links.Files = append(links.Files, filesAbove(tree, name, "__init__.py")...)
	if l.Role(name) == source.TestCode {
		links.Files = append(links.Files, filesAbove(tree, name, "conftest.py")...)
	}
	slices.Sort(links.Files)
	links.Files = slices.DeleteFunc(slices.Compact(links.Files), func(file string) bool { return file == name })
	return links
}

// filesAbove returns the files of one name in a file's folder and those above it, nearest first.
func filesAbove(tree *source.Tree, from, name string) []string {
	var found []string
	for dir, more := path.Dir(from), true; more; dir, more = path.Dir(dir), dir != "." {
		if file := path.Join(dir, name); tree.Has(file) {
			found = append(found, file)
		}
	}
	return found
}

// files returns what the import may load: each package on the way, then the module.
func (i imported) files(tree *source.Tree, from string) []string {
	absolute := strings.TrimLeft(i.module, ".")
	parts := strings.FieldsFunc(absolute+"."+i.name, func(char rune) bool { return char == '.' })
	dir := path.Dir(from)
	for range len(i.module) - len(absolute) - 1 {
		dir = path.Dir(dir)
	}
	var found []string
	for count := range len(parts) + 1 {
		module := path.Join(parts[:count]...)
		if absolute == i.module {
			found = append(found, modules(tree)[module]...)
			continue
		}
		for _, file := range []string{path.Join(dir, module) + ".py", path.Join(dir, module, "__init__.py")} {
			if tree.Has(file) {
				found = append(found, file)
			}
		}
	}
	return found
}

type modulesKey struct{}

// modules maps module names, with slashes, to files. Any folder that is not a package may be on sys.path.
func modules(tree *source.Tree) map[string][]string {
	return source.Cached(tree, modulesKey{}, func() map[string][]string {
		index := map[string][]string{}
		for _, file := range tree.Paths {
			module, isPython := strings.CutSuffix(file, ".py")
			if !isPython {
				continue
			}
			module = strings.TrimSuffix(module, "/__init__")
			index[module] = append(index[module], file)
			for dir := path.Dir(module); dir != "."; dir = path.Dir(dir) {
				if name := module[len(dir)+1:]; path.Base(dir) == "src" || !tree.Has(dir+"/__init__.py") {
					index[name] = append(index[name], file)
				}
			}
		}
		return index
	})
}
