package oracle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/steps"
	"gutcheck/langs/catalog"
)

var (
	asksForExistence = regexp.MustCompile(`^(hasattr|getattr|isfunction|ismethod|isroutine|inspect|toHaveProperty|property|respondTo|get(Declared)?Method|MethodByName|reflect\.(TypeOf|ValueOf)|IsValid|Function|prototype)$`)
	readsSource      = regexp.MustCompile(`^(inspect|getsource\w*|toString|open|read\w*|Path\w*|pathlib|path|fs|os|re|search|findall|__file__|__dirname|parents?|resolve|dirname|URL|fileURLToPath|url|process|cwd|` +
		`Files?|of|(os|ioutil)\.ReadFile|filepath\.Join|regexp\.\w+|(std::)?fs::read_to_string|include_str!?)$`)
	fileName   = regexp.MustCompile(`^[\w./\\-]*\w\.[a-z]{1,4}$`)
	identifier = regexp.MustCompile(`^[\w$]+$`)
	importLine = regexp.MustCompile(`(?m)^.*\b(from|import|require)\b.*`)
)

func (t bystander) names(d catalog.Definition) bool {
	return slices.Contains(t.Strings(), d.Function.Name) || slices.ContainsFunc(t.Nodes, func(n *steps.Node) bool {
		return (n.Kind == steps.Name && !t.Binds(n.Text) || n.Kind == steps.Member) && n.Text == d.Function.Name
	})
}

// namesDirectly is false for a function that is taken from an entry point: that it is there shows the wiring.
func (t bystander) namesDirectly(d catalog.Definition) bool {
	if !t.names(d) {
		return false
	}
	file := t.written.Document
	if sharesAScope := slices.Contains([]string{".go", ".java", ".kt", ".rs"}, path.Ext(file.Path)); sharesAScope {
		return t.sources.LoadsFile(file.Path, d.Document.Path)
	}
	fromHome := regexp.MustCompile(`[\s./]` + regexp.QuoteMeta(stem(d.Document.Path)) + `(/index)?(\.[cm]?[jt]sx?)?(['"]|\s+import\b|\s+as\b|\s*$)`)
	return slices.ContainsFunc(importLine.FindAllString(string(file.Content), -1), fromHome.MatchString) && t.sources.LoadsFile(file.Path, d.Document.Path)
}

// asksOnlyIfItExists is false for a list of exports, an identity, a signature and an absence.
func (t bystander) asksOnlyIfItExists(check *steps.Node) bool {
	if actual, expected, ok := check.Equality(); ok {
		return actual.Kind == steps.TypeOf && strings.Contains(expected.Text, "function") || strings.EqualFold(expected.Text, "true") && t.isExistence(actual)
	}
	return check.Assert == steps.Truthy && t.isExistence(check.Kids[0]) || check.Assert == steps.Other && asksForExistence.MatchString(check.Text)
}

func (t bystander) isExistence(condition *steps.Node) bool {
	condition = t.Resolved(condition)
	if operator, sides := steps.Comparison(condition); operator != "" {
		return operator == "!=" && sides[1].Kind == steps.Null || operator == "==" && sides[0].Kind == steps.TypeOf && strings.Contains(sides[1].Text, "function")
	}
	if condition.Kind == steps.Operator && condition.Text == "&&" {
		return list.Every(condition.Kids, t.isExistence)
	}
	return condition.Kind == steps.TypeTest || condition.Kind == steps.Name || condition.Kind == steps.Member || asksForExistence.MatchString(condition.Callee())
}

func (t bystander) looksOnlyAt(functions []catalog.Definition) bool {
	return len(t.OfKind(steps.Each)) == 0 && t.usesOnly(functions, asksForExistence, false) && list.Every(t.Strings(), func(name string) bool {
		return name == "function" || !identifier.MatchString(name) || t.standsFor(functions, name)
	})
}

// searchesSourceOf reports whether the test gets hold of a function's text, and wants to find something that is in it.
func (t bystander) searchesSourceOf(d catalog.Definition) bool {
	getsText := slices.ContainsFunc(t.OfKind(steps.Call), func(call *steps.Node) bool {
		return slices.Contains([]string{"getsource", "getsourcelines", "toString", "String", "open", "Path", "read_text"}, call.Callee()) &&
			call.Contains(func(n *steps.Node) bool {
				return (n.Kind == steps.Name || n.Kind == steps.Member) && t.standsFor([]catalog.Definition{d}, n.Text)
			})
	})
	if !getsText && !slices.ContainsFunc(t.Strings(), func(name string) bool { return path.Base(name) == path.Base(d.Document.Path) }) {
		return false
	}
	code := sourceOf(d)
	return slices.ContainsFunc(t.Checks(), func(check *steps.Node) bool {
		return !check.RulesOut() && slices.ContainsFunc(steps.Outline(check, nil).Strings(), func(sought string) bool {
			const shortest = 2
			matches, _ := regexp.MatchString(sought, code) // what is no pattern matches nothing
			return len(sought) >= shortest && (matches || strings.Contains(code, sought))
		})
	})
}

func sourceOf(d catalog.Definition) string {
	return string(d.Document.Content[d.Function.Span.Start:d.Function.Span.End])
}

func (t bystander) readsOnly(functions []catalog.Definition) bool {
	return t.usesOnly(functions, readsSource, false) && list.Every(t.Strings(), func(name string) bool {
		return !fileName.MatchString(name) || slices.ContainsFunc(functions, func(d catalog.Definition) bool {
			return path.Base(name) == path.Base(d.Document.Path) || strings.Contains(sourceOf(d), name)
		})
	})
}
