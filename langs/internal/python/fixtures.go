package python

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/syntax"
)

var (
	// quietFixtures come with pytest or a common plugin, and assert nothing by themselves.
	quietFixtures = set(`self cls request tmp_path tmp_path_factory tmpdir tmpdir_factory monkeypatch capsys capsysbinary capfd
		capfdbinary caplog recwarn pytestconfig cache subtests mocker event_loop freezer faker db rf client settings`)
	quietDecorators = regexp.MustCompile(`(^|\.)(mark\.|patch|skip|freeze_time|staticmethod|classmethod|expectedFailure|override_settings)`)
	hooks           = set(`setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpModule tearDownModule setup teardown
		setup_method teardown_method setup_class teardown_class setup_function teardown_function setup_module teardown_module`)
	asserts     = regexp.MustCompile(`\bassert|\b(fail|raises|warns|verify\w*|check\w*|expect\w*)\(|\braise\b`)
	quotedWords = regexp.MustCompile(`\w+`)
	plainBase   = regexp.MustCompile(`^(object|(unittest\.)?(IsolatedAsyncio)?TestCase)$`)
)

// fixtureInfo is what matters here about a pytest fixture.
type fixtureInfo struct {
	name     string
	asserts  bool
	autouse  bool
	requests []string
}

func fixturesIn(root *syntax.Node) []fixtureInfo {
	var found []fixtureInfo
	for _, function := range outerFunctions(root) {
		name := function.Get("name").Text()
		if isHook := hooks[name]; isHook || hasDecorator(function, "fixture") {
			next := fixtureInfo{name: name, asserts: asserts.MatchString(function.Get("body").Text())}
			next.autouse = isHook || slices.ContainsFunc(decoratorsOf(function), func(decorator *syntax.Node) bool {
				return strings.Contains(decorator.Text(), "autouse")
			})
			if !isHook {
				next.requests = parameterNames(function)
			}
			found = append(found, next)
		}
	}
	return found
}

type conftestKey string

// visibleFixtures returns the file's fixtures and hooks, then those of each conftest.py above it.
func (f *testFile) visibleFixtures() []fixtureInfo {
	found := fixturesIn(f.root)
	if f.tree == nil {
		return found
	}
	for _, conftest := range filesAbove(f.tree, f.path, "conftest.py") {
		found = append(found, source.Cached(f.tree, conftestKey(conftest), func() []fixtureInfo {
			root, _ := parse(f.tree.Read(conftest)) // one that cannot be read leaves its fixtures unknown
			return fixturesIn(root)
		})...)
	}
	return found
}

// surroundingChecks returns a check if something around a test's body may assert: a fixture, a hook, a base class
// that is not in sight, or a decorator such as hypothesis.given.
func (f *testFile) surroundingChecks(test *syntax.Node) []*steps.Node {
	requests, supplied := parameterNames(test), map[string]bool{}
	reason := ""
	for scope := test; scope != nil; scope = scope.Ancestor("class_definition") {
		for _, decorator := range decoratorsOf(scope) {
			switch name := lastName(calleeOf(decorator)); {
			case name == "parametrize":
				for _, parameter := range quotedWords.FindAllString(decorator.Get("arguments").Kid(0).Text(), -1) {
					supplied[parameter] = true
				}
			case name == "usefixtures":
				requests = append(requests, quotedWords.FindAllString(decorator.Get("arguments").Text(), -1)...)
			case strings.Contains(calleeOf(decorator).Text(), "patch"):
				requests = slices.DeleteFunc(requests, func(parameter string) bool { return strings.Contains(parameter, "mock") })
			case !quietDecorators.MatchString(calleeOf(decorator).Text()):
				reason = name
			}
		}
		for _, base := range scope.Get("superclasses").Kids() {
			if !plainBase.MatchString(base.Text()) && f.origins[strings.Split(base.Text(), ".")[0]] != "" {
				reason = base.Text()
			}
		}
	}
	if reason == "" {
		reason = f.assertingFixture(slices.DeleteFunc(requests, func(name string) bool { return supplied[name] }))
	}
	if reason == "" {
		return nil
	}
	return []*steps.Node{check(steps.Other, reason, test)}
}

// assertingFixture returns the name of a fixture in use that asserts or is not in sight, or "".
func (f *testFile) assertingFixture(requests []string) string {
	for _, each := range f.fixtures {
		if each.autouse {
			requests = append(requests, each.name)
		}
	}
	seen := map[string]bool{}
	for ; len(requests) > 0; requests = requests[1:] {
		name, known := requests[0], false
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, each := range f.fixtures {
			if each.name == name && each.asserts {
				return name
			}
			if each.name == name {
				known, requests = true, append(requests, each.requests...)
			}
		}
		if !known && !quietFixtures[name] {
			return name
		}
	}
	return ""
}
