package inventory

import (
	"maps"
	"slices"

	"gutcheck/internal/steps"
)

// LostAssertions lists the files whose running tests have fewer assertions than before.
// Assertions that moved into a helper, or to another file with their test, are not lost.
func (l Lineage) LostAssertions() []string {
	balance := map[string]int{}
	for _, test := range l.After {
		balance[test.File] += test.assertions
	}
	for _, test := range l.Before {
		file := test.File
		if now, found := l.Follow(test); found {
			file = now.File
		}
		balance[file] -= test.assertions
	}
	maps.DeleteFunc(balance, func(_ string, gained int) bool { return gained >= 0 })
	return slices.Sorted(maps.Keys(balance))
}

// countAssertions counts the checks that can fail, through calls of helpers. Entered holds the helpers on the way.
func countAssertions(body *steps.Node, helpers map[string]*steps.Node, entered []string) int {
	const deepest = 4
	count := 0
	body.Walk(func(node *steps.Node) bool {
		if node.Kind == steps.Check && node.Muted == steps.Live {
			count++
		}
		if name := node.Callee(); helpers[name] != nil && len(entered) < deepest && !slices.Contains(entered, name) {
			count += countAssertions(helpers[name], helpers, append(slices.Clip(entered), name))
		}
		return true
	})
	return count
}
