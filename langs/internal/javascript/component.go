package javascript

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// A single-file component is read as its scripts, each at its own place in the file, with the markup blanked out.

var componentExtensions = []string{".vue", ".svelte", ".astro"}

func isComponent(name string) bool { return slices.Contains(componentExtensions, path.Ext(name)) }

// script is one piece of code in a component.
type script struct {
	span source.Span
	// attributes are those of its tag, by name. It is nil for Astro's front matter.
	attributes map[string]string
}

var (
	frontMatter = compile(`(?ms)\A\x{feff}?(?:\s|<!--.*?-->)*---(.*?)^[ \t]*---`)
	// All but the last are passed over: a script tag in them is text, or goes to the page as it is.
	markupPart = compile(`(?ms)<!--.*?-->|<svelte:head>.*?</svelte:head>|^<docs\b.*?</docs>|^<style\b.*?</style>|` +
		`(?:^\x{feff}?|>)[ \t]*<script((?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?)>`)
	scriptEnd    = compile(`</script\s*>`)
	attribute    = compile(`([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?`)
	isScriptType = compile(`^$|^module$|(java|type)script$`)
)

func scriptsOf(name string, content []byte) (found []script) {
	isAstro, done := path.Ext(name) == ".astro", 0
	if match := frontMatter().FindSubmatchIndex(content); isAstro && match != nil {
		found, done = append(found, script{span: source.Span{Start: match[2], End: match[3]}}), match[1]
	}
	for {
		match := markupPart().FindSubmatchIndex(content[done:])
		if match == nil {
			return found
		}
		tag := content[done+max(match[2], 0) : done+max(match[3], 0)]
		if done += match[1]; match[2] < 0 {
			continue
		}
		if bytes.HasSuffix(tag, []byte("/")) {
			found = append(found, script{source.Span{Start: done - 1, End: done - 1}, attributesOf(string(tag))})
			continue
		}
		end := scriptEnd().FindIndex(content[done:])
		if end == nil {
			return found
		}
		next := script{source.Span{Start: done, End: done + end[0]}, attributesOf(string(tag))}
		// Astro copies a script with attributes into the page, where a test would see its guards.
		if isScriptType().MatchString(next.attributes["type"]) && (!isAstro || len(next.attributes) == 0) {
			found = append(found, next)
		}
		done += end[1]
	}
}

func attributesOf(tag string) map[string]string {
	attributes := map[string]string{}
	for _, match := range attribute().FindAllStringSubmatch(tag, -1) {
		attributes[match[1]] = strings.Join(match[2:], "")
	}
	return attributes
}

// codeOf returns what the parser should see of a file, and the extension of a plain file with such code.
func codeOf(name string, content []byte) (code []byte, dialect string) {
	if !isComponent(name) {
		return content, path.Ext(name)
	}
	code, dialect = slices.Clone(content), ".js"
	syntax.Blank(code, ' ')
	for _, each := range scriptsOf(name, content) {
		copy(code[each.span.Start:], content[each.span.Start:each.span.End])
		code[each.span.End] = ';' // or the next script might continue its last statement
		switch lang := each.attributes["lang"]; {
		case lang == "tsx":
			dialect = ".tsx"
		case lang == "ts", lang == "typescript", path.Ext(name) == ".astro":
			dialect = ".ts"
		}
	}
	return code, dialect
}

// withDeclaration adds a function to a component's module, where all its scripts see it. In the instance's scope it
// would be reactive state, and out of reach of the defaults of props. No line of code moves.
func withDeclaration(name string, content []byte, declaration string) []byte {
	scripts, tag := scriptsOf(name, content), "<script"
	var isModule func(script) bool
	switch path.Ext(name) {
	case ".vue":
		isModule = func(s script) bool { _, isSetup := s.attributes["setup"]; return !isSetup }
	case ".svelte":
		tag += ` context="module"` // as both Svelte 4 and 5 know it
		isModule = func(s script) bool {
			_, has := s.attributes["module"]
			return has || s.attributes["context"] == "module"
		}
	default:
		isModule = func(s script) bool { return s.attributes == nil }
		declaration = ";export " + strings.TrimPrefix(declaration, ";") + "\n"
	}
	if i := slices.IndexFunc(scripts, isModule); i >= 0 {
		end := scripts[i].span.End
		if line := content[bytes.LastIndexByte(content[:end], '\n')+1 : end]; bytes.Contains(line, []byte("//")) {
			declaration = "\n" + declaration
		}
		return slices.Concat(content[:end], []byte(declaration), content[end:])
	}
	if path.Ext(name) == ".astro" || len(scripts) == 0 {
		return content // what is left runs only in a browser
	}
	if lang := scripts[0].attributes["lang"]; lang != "" {
		tag += ` lang="` + lang + `"` // Vue wants the same in both
	}
	return slices.Concat(content, []byte(tag+">"+declaration+"</script>\n"))
}

// autoImporters make components and functions available with no import.
var autoImporters = []string{"nuxt", "unplugin-auto-import", "unplugin-vue-components"}

func hasAutoImports(tree *source.Tree, name string) bool {
	return slices.ContainsFunc(autoImporters, func(tool string) bool { return isDependency(tree, path.Dir(name), tool) })
}

var runeName = compile(`^\$(state|derived|effect|props|bindable|inspect|host)\b`)

// isRune reports whether a call is one of Svelte's, which its compiler allows only in certain places.
func (m *module) isRune(n *node) bool {
	return n.Is("call_expression") && strings.Contains(path.Base(m.path), ".svelte") && runeName().MatchString(n.Text())
}
