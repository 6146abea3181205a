package rust

import (
	"regexp"
	"slices"
	"strings"
)

// preamble returns the attributes and comments that stand before an item.
func preamble(item *node) []*node {
	if item == nil || item.Parent == nil {
		return nil
	}
	siblings := item.Parent.Children
	end, _ := slices.BinarySearchFunc(siblings, item.Span.Start, func(n *node, start int) int { return n.Span.Start - start })
	start := end
	for start > 0 && (siblings[start-1].Is("attribute_item") || siblings[start-1].IsComment()) {
		start--
	}
	return siblings[start:end]
}

// attributes returns those written before an item and at the top of its body.
func attributes(item *node) []*node {
	body := item
	if !item.Is("source_file") {
		body = item.Get("body")
	}
	var found []*node
	for _, n := range preamble(item) {
		if n.Is("attribute_item") {
			found = append(found, n.Child("attribute"))
		}
	}
	for i := 0; body != nil && i < len(body.Children); i++ {
		if n := body.Children[i]; n.Is("inner_attribute_item") {
			found = append(found, n.Child("attribute"))
		} else if n.Named && !n.IsComment() {
			break
		}
	}
	return found
}

// attribute returns an item's first attribute whose name, less any path, is one of names.
func attribute(item *node, names ...string) *node {
	for _, found := range attributes(item) {
		if slices.Contains(names, lastSegment(found.Kid(0))) {
			return found
		}
	}
	return nil
}

func derives(item *node, trait string) bool {
	return slices.ContainsFunc(attributes(item), func(found *node) bool {
		return lastSegment(found.Kid(0)) == "derive" &&
			slices.ContainsFunc(found.Get("arguments").Kids(), func(name *node) bool { return name.Text() == trait })
	})
}

// conditions returns the predicates of the cfg attributes on a node and on all that is around it.
func conditions(n *node) []string {
	var found []string
	for ; n != nil; n = n.Parent {
		for _, attr := range attributes(n) {
			if text := oneLine(attr.Get("arguments")); attr.Kid(0).Text() == "cfg" && len(text) > 2 {
				found = append(found, strings.TrimSpace(text[1:len(text)-1]))
			}
		}
	}
	return found
}

var testCondition = regexp.MustCompile(`^(doc)?test$|^all\s*\((.*\)\s*,|[^()]*,)?\s*test\s*[,)]`)

// onlyInTests reports whether one of the conditions holds only in a test build.
func onlyInTests(conditions []string) bool {
	return slices.ContainsFunc(conditions, testCondition.MatchString)
}

// testAttributes mark a test, with any path before them: tokio::test, test_log::test.
var testAttributes = []string{"test", "rstest", "test_case", "test_matrix", "quickcheck", "proptest", "parameterized", "gtest", "wasm_bindgen_test"}

func isTest(function *node) bool { return attribute(function, testAttributes...) != nil }

func hasModifier(function *node, modifier string) bool {
	return function.Child("function_modifiers").Child(modifier) != nil
}
