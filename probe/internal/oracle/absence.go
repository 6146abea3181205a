package oracle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/steps"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
)

// Absence is what a test that runs no function may be about instead.
type Absence struct {
	Kind AbsenceKind
	// Functions are the changed ones that it stands in for, or looks at.
	Functions []catalog.Definition
}

// AbsenceKind is a way to test nothing.
type AbsenceKind int

// The kinds.
const (
	NotAbsent   AbsenceKind = iota
	OnlyMock                // it checks only a mock of the functions
	OwnCode                 // it uses nothing of the project; any functions are those that it has its own copy of
	OnlyLooksAt             // it looks at their source or existence, which is hollow only if no test runs them
)

// ReadAbsence says what the source shows of a test that ran no guarded function.
func ReadAbsence(sources *catalog.Catalog, written catalog.Written, changed []catalog.Definition) Absence {
	if written.Test == nil || written.Test.Body == nil {
		return Absence{}
	}
	t := bystander{sources, written, outline(written)}
	checks := t.Checks()
	if len(checks) == 0 || slices.ContainsFunc(checks, func(check *steps.Node) bool { return len(check.Kids) == 0 && check.Assert != steps.Fail }) {
		return Absence{}
	}
	changed = list.Filter(changed, func(d catalog.Definition) bool { return d.Document.Language == written.Document.Language })
	if usesNothingOfTheProject(sources, written, t.Contents) {
		return Absence{OwnCode, list.Filter(changed, t.hasCopyOf)}
	}
	if mocked := list.Filter(changed, t.callsMockOf); len(mocked) > 0 && t.usesOnly(mocked, mocking, true) {
		return Absence{OnlyMock, mocked}
	}
	if named := list.Filter(changed, t.namesDirectly); len(named) > 0 && list.Every(checks, t.asksOnlyIfItExists) && t.looksOnlyAt(named) {
		return Absence{OnlyLooksAt, named}
	}
	if read := list.Filter(changed, t.searchesSourceOf); len(read) > 0 && t.readsOnly(read) {
		return Absence{OnlyLooksAt, read}
	}
	return Absence{}
}

// bystander is a test that ran no guarded function.
type bystander struct {
	sources *catalog.Catalog
	written catalog.Written
	steps.Contents
}

func (t bystander) hasCopyOf(d catalog.Definition) bool {
	isCopy := func(name string) bool { return text.Squeezed(name) == text.Squeezed(d.Function.Name) }
	return slices.ContainsFunc(t.OfKind(steps.Call), func(call *steps.Node) bool { return isCopy(call.Callee()) && t.Binds(call.Callee()) })
}

// stem is the name by which a file is imported.
func stem(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if name == "index" || name == "__init__" || name == "mod" {
		return path.Base(path.Dir(file))
	}
	return name
}

var namespaceImport = regexp.MustCompile(`import\s+(?:\*\s+as\s+)?(\w+)\s+from\s+(.*)|(\w+)\s*=\s*(?:require|await import)(.*)`)

// homes lists the names by which the test's file knows a function's module or class.
func (t bystander) homes(d catalog.Definition) []string {
	homes := append(strings.Split(d.Function.Qualified, "."), stem(d.Document.Path))
	for _, match := range namespaceImport.FindAllStringSubmatch(string(t.written.Document.Content), -1) {
		if strings.Contains(match[2]+match[4], "/"+stem(d.Document.Path)) {
			homes = append(homes, match[1]+match[3])
		}
	}
	return slices.DeleteFunc(homes, func(name string) bool { return name == d.Function.Name && name != stem(d.Document.Path) })
}

// standsFor reports whether a name is that of one of the functions, or of its module, class or instance.
func (t bystander) standsFor(functions []catalog.Definition, name string) bool {
	return slices.ContainsFunc(t.sources.LocalNames(t.written.Document.Path, name), func(name string) bool {
		return slices.ContainsFunc(functions, func(d catalog.Definition) bool {
			return catalog.Answers(d.Function, name) || slices.ContainsFunc(t.homes(d), func(home string) bool { return strings.EqualFold(home, name) })
		})
	})
}

// usesOnly reports whether every name that the test takes from outside stands for one of the functions, or is a tool.
func (t bystander) usesOnly(functions []catalog.Definition, tools *regexp.Regexp, mayCall bool) bool {
	isTool := func(name string) bool { return tools.MatchString(name) || testTools.MatchString(name) }
	isPlain := map[*steps.Node]bool{}
	return list.Every(t.Nodes, func(n *steps.Node) bool {
		switch {
		case n.Kind == steps.Call && n.Builtin:
			isPlain[n.Kids[0]], isPlain[n.Root()] = true, n.Root() == n.Kids[0] || steps.IsNamespace(n.Root().Text)
			return true
		case n.Kind == steps.Call:
			return n.Callee() != "" && (t.Binds(n.Callee()) && (mayCall || t.Helpers[n.Callee()] != nil) || isTool(n.Callee()) || mayCall && t.standsFor(functions, n.Callee()) ||
				!mayCall && n.Kids[0].Kind == steps.Member && steps.IsPlainMethod(n.Callee()) && !t.standsFor(functions, n.Callee()))
		case n.Kind == steps.Name:
			return isPlain[n] || t.Binds(n.Text) && !t.isImported(n) || isTool(n.Text) || t.standsFor(functions, n.Text)
		case n.Kind == steps.Member && (n.Kids[0].Kind == steps.Name || n.Kids[0].Kind == steps.Member) && t.standsFor(functions, n.Kids[0].Text):
			return isPlain[n] || isTool(n.Text) || t.standsFor(functions, n.Text)
		}
		return true
	})
}

// isImported reports whether a variable holds a module that the test loads itself.
func (t bystander) isImported(name *steps.Node) bool {
	return slices.ContainsFunc(t.OfKind(steps.Bind), func(bind *steps.Node) bool {
		return slices.Contains(bind.Names, name.Text) && bind.Contains(func(n *steps.Node) bool {
			return n.Kind == steps.Call && n.Builtin && (n.Callee() == "require" || n.Kids[0].Kind == steps.Operator)
		})
	})
}

var (
	testTools = regexp.MustCompile(`^(self|t|pytest|assert\w*|expect)$`)
	mocking   = regexp.MustCompile(`^(vi|jest|sinon|unittest|mocker|monkeypatch|Mockito|(Magic|Async)?Mock|mock\w*|\w+_mock|patch|object|setattr|create_autospec|spyOn|stub|fn|method|` +
		`callsFake|returns|resolves|restore|return_value|call_?[cC]ount|called\w*|when|given|every|verify|times|any\w*|eq|(then|will|do)Return)$`)
	mockingLine = regexp.MustCompile(`(?m)^.*(\b(mock|doMock|unstable_mockModule|module|spyOn|stub|method|patch|object|setattr|create_autospec|mockk|mockStatic|mockkObject)\s*[(<]|@Mock|= (Magic)?Mock\(|= (vi|jest)\.fn\().*(?:[(,]\s*\n.*|@Mock\w*\s*\n.*)?`)
)

// callsMockOf reports whether the file puts a mock in a function's place, and the test calls that itself.
func (t bystander) callsMockOf(d catalog.Definition) bool {
	file := t.written.Document.Path
	if !t.sources.Mentions(file, d.Function.Name) && len(d.Function.CalledAs) == 0 {
		return false
	}
	lines := list.Filter(mockingLine.FindAllString(aroundTests(t.sources, t.written.Document)+t.written.Text(), -1), func(line string) bool {
		return slices.ContainsFunc(t.homes(d), func(home string) bool { return strings.Contains(" "+text.Words(line)+" ", " "+text.Words(home)+" ") })
	})
	isNamed := slices.ContainsFunc(lines, func(line string) bool { return hasWord(line, d.Function.Name) })
	return len(lines) > 0 && slices.ContainsFunc(t.OfKind(steps.Call), func(call *steps.Node) bool {
		name := call.Callee()
		if !slices.ContainsFunc(t.sources.LocalNames(file, name), func(name string) bool { return catalog.Answers(d.Function, name) }) {
			isMock := slices.ContainsFunc(lines, func(line string) bool { return hasWord(line, name) }) && t.Binds(name) || strings.HasPrefix(name, "mock_")
			return isNamed && call.Kids[0].Kind == steps.Name && isMock
		}
		// A namesake elsewhere may be the real subject, which calls the mock.
		return list.Every(t.sources.Callees(file, name), func(other catalog.Definition) bool {
			return other.Document.Path == d.Document.Path || !t.sources.LoadsFile(file, other.Document.Path)
		})
	})
}
