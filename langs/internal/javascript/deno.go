package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// denoAssertLibrary matches "@std/assert", its parts and versions, and its older addresses.
var denoAssertLibrary = compile(`\bstd(@[^/]+)?/(assert\b|testing/asserts\b)`)

// denoAssertions gives, for those of Deno's standard library that are no real check by default, their names in assertMethods.
var denoAssertions = map[string]string{
	"assert": "ok", "assertFalse": "notOk", "assertExists": "exists", "assertInstanceOf": "instanceOf",
	"assertEquals": "deepEqual", "assertStrictEquals": "strictEqual", "assertAlmostEquals": "closeTo", "assertObjectMatch": "partialDeepStrictEqual",
	"assertNotEquals": "notDeepEqual", "assertNotStrictEquals": "notStrictEqual", "assertNotMatch": "notMatch",
	"assertGreater": "isAbove", "assertGreaterOrEqual": "isAtLeast", "assertLess": "isBelow", "assertLessOrEqual": "isAtMost",
	"assertThrows": "throws", "assertRejects": "rejects", "fail": "fail", "unreachable": "fail",
}

// inDenosWords rewrites Deno.test as test, and an assertion of Deno's as one of node:assert. It gives nil for any other chain.
func (m *module) inDenosWords(c chain) chain {
	if len(c) > 1 && c[0].name == "Deno" && c[1].name == "test" {
		return c[1:]
	}
	from := m.imports[c[0].name]
	if name := denoAssertions[from.name]; name != "" && denoAssertLibrary().MatchString(from.specifier) {
		return slices.Concat(chain{{name: "assert"}, {name: name, call: c[0].call}}, c[1:])
	}
	return nil
}

// definingArguments lists a definition's title, options and function, also where they are one object: test({ name, fn }).
func definingArguments(call *node) []*node {
	args := arguments(call)
	if !args[0].Is("object") {
		return args
	}
	var name, body []*node
	for _, member := range args[0].Kids() {
		switch value := cmp.Or(member.Get("value"), member); keyName(cmp.Or(member.Get("key"), member.Get("name"))) {
		case "name":
			name = []*node{value}
		case "fn":
			body = []*node{value}
		}
	}
	if body != nil {
		return slices.Concat(name, body)
	}
	return slices.Concat(name, args)
}

func isRemoteModule(specifier string) bool {
	scheme, _, hasScheme := strings.Cut(specifier, ":")
	return hasScheme && slices.Contains([]string{"jsr", "npm", "http", "https"}, scheme)
}

type importMapKey struct{ dir string }

// throughImportMap gives what the nearest deno.json with an entry for a specifier makes of it: a remote module, or a path from the root.
func throughImportMap(tree *source.Tree, dir, specifier string) string {
	imports := source.Cached(tree, importMapKey{dir}, func() map[string]string {
		var config struct{ Imports map[string]string }
		for _, name := range []string{path.Join(dir, "deno.json"), path.Join(dir, "deno.jsonc")} {
			if tree.Has(name) {
				readJSON(tree, name, &config)
			}
		}
		return config.Imports
	})
	longest := ""
	for key := range imports {
		if len(key) > len(longest) && (key == specifier || strings.HasPrefix(specifier, strings.TrimSuffix(key, "/")+"/")) {
			longest = key
		}
	}
	switch target := imports[longest]; {
	case isRemoteModule(target):
		return target
	case target != "":
		return path.Join(dir, target, strings.TrimPrefix(specifier, longest))
	case dir == ".":
		return ""
	}
	return throughImportMap(tree, path.Dir(dir), specifier)
}
