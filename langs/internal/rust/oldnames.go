package rust

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/langs/internal/declared"
)

// lostImports writes the imports that an old function may need and its module no longer has. It reports whether
// what they lead to is still there.
func lostImports(before, today *module, old *node) (statements string, found bool) {
	words := declared.Words(old.Get("body"))
	for _, name := range slices.Sorted(maps.Keys(before.imports)) {
		from := before.imports[name]
		if today.imports[name] != nil || len(from) == 0 || declarations(today.body).Declares(name) {
			continue
		}
		// A trait is needed without being named.
		isStandard := slices.Contains([]string{"std", "core", "alloc"}, from[0])
		if !isStandard && !words[name] {
			continue
		}
		if !isStandard && !today.leadsSomewhere(from) {
			return "", false
		}
		statements += fmt.Sprintf("use %s as %s; ", strings.Join(from, "::"), name)
	}
	return statements, true
}

// leadsSomewhere reports whether a path starts with a dependency, or ends with a name that the repository declares.
func (m *module) leadsSomewhere(names []string) bool {
	dependency := regexp.MustCompile(`(?m)(^\s*|dependencies\.)` + strings.ReplaceAll(regexp.QuoteMeta(names[0]), "_", "[-_]") + `\s*[=.\]]`)
	item := regexp.MustCompile(`\b(fn|struct|enum|trait|type|const|static|mod|macro_rules!)\s+` + regexp.QuoteMeta(names[len(names)-1]) + `\b`)
	return slices.ContainsFunc(m.tree.Paths, func(file string) bool {
		return path.Base(file) == "Cargo.toml" && dependency.Match(m.tree.Read(file)) || path.Ext(file) == ".rs" && item.Match(m.tree.Read(file))
	})
}

// allFields and allVariants start the names under which the members of a type are declared as a whole.
const allFields, allVariants = "fields of ", "variants of "

func declarations(root *node) declared.File {
	file := declared.In(root)
	root.Walk(func(n *node) bool {
		name := n.Get("name").Text()
		switch n.Type {
		case "function_item", "function_signature_item":
			file.Add(name, callShape(n))
			return false
		case "const_item", "static_item", "field_declaration":
			file.Add(name, digest(n.Get("type")))
		case "enum_variant":
			file.Add(name, digest(n.Get("body")))
		case "struct_item":
			file.Add(name, "")
			file.Add(allFields+name, memberNames(n))
		case "enum_item":
			file.Add(name, "")
			file.Add(allVariants+name, memberNames(n))
		case "type_item", "trait_item", "macro_definition", "mod_item":
			file.Add(name, "")
		}
		return !n.Is("mod_item") || !isTestCode(n)
	})
	return file
}

func memberNames(item *node) string {
	members := list.Filter(item.Get("body").Kids(), func(n *node) bool { return !n.Is("attribute_item", "visibility_modifier") })
	return strings.Join(slices.Sorted(slices.Values(list.Map(members, func(n *node) string { return n.Get("name").Text() }))), ",")
}

// fitsDeclarations reports whether all that an old function uses of its file is still as it was.
func fitsDeclarations(old, before, today *node) bool {
	was, is := declarations(before), declarations(today)
	typeName := func(name string) string {
		if name == "Self" {
			return lastSegment(old.Ancestor("impl_item").Get("type"))
		}
		return name
	}
	locals := localNames(old)
	return !old.Get("body").Has(func(n *node) bool {
		var used string
		switch qualifier := lastSegment(n.Parent.Get("path")); {
		case n.Is("struct_expression") && n.Get("body").Child("base_field_initializer") == nil:
			used = allFields + typeName(lastSegment(n.Get("name")))
		case n.Is("scoped_identifier", "scoped_type_identifier") && isMatchedInFull(n):
			used = allVariants + typeName(lastSegment(n.Get("path")))
		case n.Field == "name" && qualifier != "" && !was.Declares(typeName(qualifier)):
			return false // Vec::new is not the file's new
		case n.Is("field_identifier", "type_identifier"), n.Is("identifier") && (qualifier != "" || !locals[n.Text()]):
			used = n.Text()
		}
		return !is.Keeps(used, was)
	})
}

func localNames(function *node) map[string]bool {
	locals := map[string]bool{}
	function.Walk(func(n *node) bool {
		if n.Field == "pattern" || n.Is("closure_parameters") {
			for _, name := range boundNames(n) {
				locals[name] = true
			}
		}
		return true
	})
	return locals
}

// isMatchedInFull reports whether a path is in a pattern of a match that has no arm for all else.
func isMatchedInFull(name *node) bool {
	arms := name.Ancestor("match_pattern").Ancestor("match_block").Kids()
	return len(arms) > 0 && !slices.ContainsFunc(arms, func(arm *node) bool {
		text := arm.Get("pattern").Text()
		return text != "" && !isConstructor(text) && !strings.ContainsAny(text, ":( ")
	})
}
