package oracle

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/langs/intent"
)

// passesThrough matches the name of a test or function for which a mock's own answer is a fair thing to expect.
var passesThrough = regexp.MustCompile(`\b((un)?wrap\w*|(un)?patch\w*|instrument\w*|decorat\w*|restor\w*|(un)?install\w*|prox\w*|through|passthrough|` +
	`preserv\w*|still|original|untouched|unchanged|intact|leaves|transparent\w*|mutat\w*)\b`)

// leavesResultUnused reports whether a test drops a result, and asserts only on what the call could not have touched.
func leavesResultUnused(sources *catalog.Catalog, written catalog.Written, use steps.Use) bool {
	type ownDataKey struct{ *source.Test }
	return use.Called && use.Ways&^steps.InputChecked == 0 && sources.Reading(written.Document, written.Test).Asserts &&
		source.Cached(sources.Tree, ownDataKey{written.Test}, func() bool {
			return outline(written).ChecksOnlyItsOwnData(worldOf(sources, written)) && !callsUnseenHelper(sources, written)
		})
}

func aroundTests(sources *catalog.Catalog, document *catalog.Document) string {
	type aroundKey struct{ *catalog.Document }
	return source.Cached(sources.Tree, aroundKey{document}, document.AroundTests)
}

var (
	word          = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	plainConstant = regexp.MustCompile(`(?m)^\s*(?:(?:private|static|final|const|val|int|long|double|String)\s+)*([A-Z][A-Z\d_]+)(?:\s*:\s*[\w&]+)?\s*=\s*(?:-?[\d._]+|"[^"\n]*"|'[^'\n]*')\s*;?\s*$`)
)

func hasWord(code, wanted string) bool {
	return strings.Contains(code, wanted) && slices.Contains(word.FindAllString(code, -1), wanted)
}

func worldOf(sources *catalog.Catalog, written catalog.Written) steps.World {
	around := aroundTests(sources, written.Document)
	return steps.World{
		IsProjects: func(name string) bool {
			return slices.ContainsFunc(sources.Callees(written.Document.Path, name), func(d catalog.Definition) bool {
				return sources.LoadsFile(written.Document.Path, d.Document.Path)
			})
		},
		IsShared: func(name string) bool {
			if written.Document.Language.Name() == "python" { // where assigning declares
				return hasWord(string(written.Document.Content), "global")
			}
			return hasWord(around, name)
		},
		IsConstant: func(name string) bool {
			return written.Document.Role == source.TestCode && name == strings.ToUpper(name) &&
				slices.ContainsFunc(plainConstant.FindAllStringSubmatch(around, -1), func(match []string) bool { return match[1] == name })
		},
	}
}

var (
	stringOrComment = regexp.MustCompile(`(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|/\*.*?\*/|(?://|# )[^\n]*`)
	// bringsInMore matches what the tree leaves out: an import, a fixture, a directive to a type checker or a runner.
	bringsInMore = regexp.MustCompile(`\b(import|use|global)\s|\bdef test\w*\(\s*(self\s*,\s*\w|[^s)\s]|s[^e]|se[^l]|sel[^f]|self\w)|^[^\n]*\(\s*\{[^\n]*\}\s*\)\s*=>|@ts-|\bsatisfies\b|\btypeof\s+[\w.]+\s*[=;>\[]\s`)
	typeName     = regexp.MustCompile(`(?:^|[^.\w])(\p{Lu}\w*)`)
	languageType = regexp.MustCompile(`^(Test\w*|DisplayName|True|False|None|NaN|Infinity|Math|JSON|Object|Array|ArrayList|Arrays|List|(Hash)?(Map|Set)|Record|String|Number|Boolean|` +
		`Int|Integer|Long|Double|Vec|Option|Some|Ok|Err|System|Assert(ions)?|AssertionError|Error|ValueError|\w*(Function|Operator|Predicate|Supplier))$`)
	setUp         = regexp.MustCompile(`(?i)\b(before\w*|set_?up\w*|fixture|usefixtures|TestMain)\b`)
	aboutTheTools = regexp.MustCompile(`\b(environment|env|runtime|platform|toolchain|infrastructure|framework|harness|runner|set ?up|jest|vitest|pytest|mocha|junit|python|node|stdlib|assum\w*|helpers?|fixtures?|mocks?|fakes?|stubs?)\b`)
)

// usesNothingOfTheProject reports whether a test asserts, and only on what it works out itself.
func usesNothingOfTheProject(sources *catalog.Catalog, written catalog.Written, contents steps.Contents) bool {
	world := worldOf(sources, written)
	if !contents.RunsOnlyItsOwnCode(world) || bringsInMore.MatchString(written.Text()) || assertsStaticTypes(written) {
		return false
	}
	hasFunction := len(contents.OfKind(steps.Func)) > 0
	if !hasFunction && (intent.IsAboutLoading(written) || callsALibrary(contents) || !HasAssertion(sources, written) && setUp.MatchString(aroundTests(sources, written.Document))) {
		return false
	}
	if aboutTheTools.MatchString(text.Words(strings.Join(written.Test.Suite, " ")+" "+written.Test.Name)) || testsItsHelper(written, contents) {
		return false
	}
	return !namesAType(sources, written, contents, world)
}

// callsALibrary reports whether a test may be there to pin what a library does. Arithmetic is none.
func callsALibrary(contents steps.Contents) bool {
	return slices.ContainsFunc(contents.OfKind(steps.Call), func(call *steps.Node) bool {
		root := call.Root()
		library, _, isQualified := strings.Cut(root.Text, ".")
		return root.Kind == steps.Name && !contents.Binds(root.Text) && (isQualified || root != call.Kids[0]) && !slices.Contains([]string{"Math", "math", "t"}, library)
	})
}

// testsItsHelper reports whether a test may be that of a tool which other tests use on the project.
func testsItsHelper(written catalog.Written, contents steps.Contents) bool {
	nothing := func(string) bool { return false }
	for name, helper := range contents.Helpers {
		if !strings.Contains(written.Document.Lines(helper.Line-1, helper.Line+1), name) {
			return true // it stands in another file
		}
		if slices.ContainsFunc(written.Document.Tests, func(other source.Test) bool {
			others := steps.Outline(other.Body, written.Document.Helpers)
			return others.Helpers[name] != nil && !others.RunsOnlyItsOwnCode(steps.World{IsProjects: nothing, IsShared: nothing, IsConstant: func(n string) bool { return n == strings.ToUpper(n) }})
		}) && len(steps.Outline(helper, nil).Checks()) == 0 {
			return true
		}
	}
	return false
}

// namesAType reads the text, since the tree leaves annotations out.
func namesAType(sources *catalog.Catalog, written catalog.Written, contents steps.Contents, world steps.World) bool {
	code := written.Text()
	for _, helper := range contents.Helpers {
		last := helper.Line
		helper.Walk(func(n *steps.Node) bool { last = max(last, n.Line); return true })
		code += written.Document.Lines(helper.Line, last)
	}
	code = stringOrComment.ReplaceAllString(code, " ")
	for _, match := range typeName.FindAllStringSubmatch(code, -1) {
		if name := match[1]; !languageType.MatchString(name) && !contents.Binds(name) && !world.IsConstant(name) {
			return true
		}
	}
	words := word.FindAllString(code, -1)
	slices.Sort(words)
	return slices.ContainsFunc(slices.Compact(words), func(name string) bool { return !contents.Binds(name) && declaredTypes(sources, written)[name] })
}

var typeDeclaration = regexp.MustCompile(`(?m)^\s*(?:(?:export|pub|public|declare|abstract|final|data|sealed)\s+)*(?:type|class|struct|interface|enum|trait|record)\s+(\w\w+)|^\t(\w\w+)\s+(?:struct|interface)\s*\{`)

// declaredTypes holds the names of the types in the files that a test's file loads.
func declaredTypes(sources *catalog.Catalog, written catalog.Written) map[string]bool {
	type typesKey string
	return source.Cached(sources.Tree, typesKey(written.Document.Path), func() map[string]bool {
		types := map[string]bool{}
		loaded, _ := sources.Loads(written.Document.Path)
		for path := range loaded {
			for _, match := range typeDeclaration.FindAllSubmatch(sources.Tree.Read(path), -1) {
				types[string(match[1])+string(match[2])] = true
			}
		}
		return types
	})
}
