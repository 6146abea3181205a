package javascript

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Links reads text rather than syntax, to be cheap. A match in a comment only makes a test a candidate.
// Each pattern starts with a literal, which the regexp package searches for quickly.
var (
	loads = []lazyRegexp{
		compile(`from\s*['"]([^'"\n]+)['"]`),
		compile("import\\s*\\(?\\s*['\"`]([^'\"`\\n]+)['\"`]"),
		compile("require\\s*\\(\\s*['\"`]([^'\"`\\n]+)['\"`]"),
	}
	// Such as vi.importActual, proxyquire, or the path of a worker.
	mentions      = compile(`\(\s*['"](\.\.?/[^'"\n]*)['"]`)
	computedLoads = []lazyRegexp{
		compile(`require\s*\(\s*(?:[^'"\s)]|'[^'\n]*'\s*\+|"[^"\n]*"\s*\+)`),
		compile(`import(?:\s*\(\s*(?:[^'"\s)]|'[^'\n]*'\s*\+|"[^"\n]*"\s*\+)|\.meta\.glob)`),
	}
	// These run code that no import names.
	engineLaunchers = []string{"Bun.spawn", "Bun.$", "Deno.Command"}
	launchers       = strings.Fields("worker_threads cluster vm cli-testing-library piscina tinypool workerpool fastify-cli")
	// These start any program. Production code mostly starts others' programs with them, such as git.
	spawners     = strings.Fields("child_process execa cross-spawn tinyexec nano-spawn zx shelljs bun")
	startsScript = compile("execPath|process\\.argv|\\bfork\\b|execaNode|\\.sh\\b|['\"`](node|tsx|ts-node|bunx?|deno|npm|npx|pnpm|yarn)['\"`\\s]")
	namesNode    = compile("execPath|['\"`]node\\s")
)

// mayLaunch reports whether a file may run project code through a module that it imports.
func mayLaunch(specifier, text string, isTest bool) bool {
	name := strings.TrimPrefix(specifier, "node:")
	if !slices.Contains(spawners, name) {
		return slices.Contains(launchers, name)
	}
	isMocked := strings.Contains(text, "mock('"+specifier+"'") || strings.Contains(text, `mock("`+specifier+`"`)
	return (isTest && !isMocked) || startsScript().MatchString(text)
}

var (
	endsClause   = compile(`(?:^\s*|[}*]\s*|(?:import|as)\s+(?:type\s+)?[\w$[:^ascii:]]+\s+)$`)
	mayHoldTests = compile(`\b(?:it|test|describe|suite|specify|context)\b[\w.]*\s*[(\x60]|\bassert\b`)
)

// isProse reports whether a "from" is one of a message or a comment, as in: Removed from "${name}".
func isProse(text string, offset int) bool {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return strings.HasPrefix(text[offset:], "from") && !endsClause().MatchString(line[max(0, len(line)-200):])
}

// Links implements source.Language.
func (l Language) Links(tree *source.Tree, path string) source.Links {
	text, isTest := string(tree.Read(path)), l.Role(path) == source.TestCode
	// A test may hand production code the command to start.
	links := source.Links{Open: isTest && (strings.Contains(text, "execPath") || strings.Contains(text, "node ")) && namesNode().MatchString(text)}
	links.Files, text = expandGlobs(tree, path, text)
	for _, pattern := range loads {
		for _, match := range pattern().FindAllStringSubmatchIndex(text, -1) {
			specifier := text[match[2]:match[3]]
			target, isKnown := resolve(tree, path, specifier)
			links.Files = append(links.Files, target)
			links.Open = links.Open || (!isKnown && !isProse(text, match[0])) || mayLaunch(specifier, text, isTest)
		}
	}
	for _, match := range mentions().FindAllStringSubmatch(text, -1) {
		target, _ := resolve(tree, path, match[1])
		links.Files = append(links.Files, target)
	}
	if isComponent(path) {
		for _, each := range scriptsOf(path, []byte(text)) {
			target, _ := resolve(tree, path, each.attributes["src"])
			links.Files = append(links.Files, target)
		}
		links.Open = links.Open || hasAutoImports(tree, path)
	}
	slices.Sort(links.Files)
	links.Files = slices.DeleteFunc(slices.Compact(links.Files), func(file string) bool { return file == "" })
	links.Open = links.Open || slices.ContainsFunc(computedLoads, func(pattern lazyRegexp) bool { return pattern().MatchString(text) })
	links.Open = links.Open || slices.ContainsFunc(engineLaunchers, func(name string) bool { return strings.Contains(text, name) })
	// A test that loads nothing of the project gets it from a set-up file. A helper with no tests has no need to.
	links.Open = links.Open || (len(links.Files) == 0 && isTest && mayHoldTests().MatchString(text))
	links.Aliases = aliases(tree, path, text)
	return links
}

const (
	word   = `([\w$[:^ascii:]]+)`
	quoted = `['"]([^'"\n]+)['"]`
	ending = `[ \t]*(?:;|\r?\n|$)`
)

var (
	clauses = []lazyRegexp{
		compile(`import\s*(?:[\w$]+\s*,\s*)?\{([^{}]*)\}\s*from\s*` + quoted),
		compile(`export\s*\{([^{}]*)\}(?:\s*from\s*` + quoted + `)?`),
	}
	renamed        = compile(word + `(?:\s+as\s+` + word + `)?\s*(?:,|$)`)
	defaultImports = []lazyRegexp{
		compile(`import\s+` + word + `\s*(?:,[^'";]*?)?\bfrom\s*` + quoted),
		compile(` ` + word + `\s*=\s*require\(\s*` + quoted + `\s*\)` + ending),
	}
	defaultExports = []lazyRegexp{
		compile(`export\s+default\s+` + word + ending),
		compile(`module\.exports\s*=\s*` + word + ending),
	}
	// In both, the first name is new.
	assignedAliases = []lazyRegexp{
		compile(`export\s+const\s+` + word + `\s*=\s*` + word + ending),
		compile(`exports\.` + word + `\s*=\s*` + word + ending),
	}
	exportedObject   = compile(`module\.exports\s*=\s*\{([^{}]*)\}`)
	destructuredLoad = compile(`\{([^{}]*)\}\s*=\s*(?:require|await import)\(`)
	pairs            = compile(word + `\s*:\s*` + word + `\s*(?:,|$)`)
)

func aliases(tree *source.Tree, path, text string) []source.Alias {
	var found []source.Alias
	add := func(name, of string) {
		if alias := (source.Alias{Name: name, Of: of}); name != of && !slices.Contains(found, alias) {
			found = append(found, alias)
		}
	}
	// in qualifies "default" with the file that a specifier names, or with this one.
	in := func(specifier, name string) string {
		if name != defaultName {
			return name
		}
		if specifier == "" {
			return defaultExport(path)
		}
		target, _ := resolve(tree, path, specifier)
		return defaultExport(target)
	}
	eachMatch(text, clauses, func(clause []string) {
		for _, names := range renamed().FindAllStringSubmatch(clause[1], -1) {
			if names[2] == "" {
				names[2] = names[1]
			}
			add(in("", names[2]), in(clause[2], names[1]))
		}
	})
	eachMatch(text, defaultImports, func(match []string) { add(match[1], in(match[2], defaultName)) })
	eachMatch(text, defaultExports, func(match []string) { add(defaultExport(path), match[1]) })
	eachMatch(text, assignedAliases, func(match []string) { add(in("", match[1]), match[2]) })
	for _, object := range exportedObject().FindAllStringSubmatch(text, -1) {
		eachMatch(object[1], []lazyRegexp{pairs}, func(pair []string) { add(pair[1], pair[2]) })
	}
	for _, pattern := range destructuredLoad().FindAllStringSubmatch(text, -1) {
		eachMatch(pattern[1], []lazyRegexp{pairs}, func(pair []string) { add(pair[2], pair[1]) })
	}
	return slices.DeleteFunc(found, func(alias source.Alias) bool { return alias.Of == defaultExport("") })
}

func eachMatch(text string, patterns []lazyRegexp, use func([]string)) {
	for _, pattern := range patterns {
		for _, match := range pattern().FindAllStringSubmatch(text, -1) {
			use(match)
		}
	}
}
