package rust

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// mutant is a line mutant with the code that switches it: before and after go around at, and ON stands for
// whether it is on.
type mutant struct {
	source.Mutation
	function      *node
	at            source.Span
	before, after string
}

const switchedOn = "$ON"

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, path string, content []byte) ([]source.Mutation, error) {
	module, err := moduleWith(tree, path, content)
	if err != nil {
		return nil, err
	}
	var mutations []source.Mutation
	for _, found := range mutantsIn(module) {
		mutations = append(mutations, found.Mutation)
	}
	return mutations, nil
}

func (w *rewrite) switches(switches []source.Switch, refused map[int]string) {
	if len(switches) == 0 {
		return
	}
	mutants := map[source.Mutation]mutant{}
	for _, found := range mutantsIn(w.file) {
		mutants[found.Mutation] = found
	}
	for _, wanted := range switches {
		found, ok := mutants[wanted.Mutation]
		if !ok {
			refused[wanted.ID] = "its code could not be found"
			continue
		}
		if reason := w.runsAtCompileTime(found.function); reason != "" {
			refused[wanted.ID] = reason
			continue
		}
		w.makeRunTime(found.function)
		on := fmt.Sprintf(`({ static SWITCH: %[1]s::Guard = %[1]s::Guard::new(%d, ""); SWITCH.on() })`, runtime, wanted.ID)
		w.wrap(found.function, found.at, strings.ReplaceAll(found.before, switchedOn, on), strings.ReplaceAll(found.after, switchedOn, on))
	}
}

func mutantsIn(file *module) []mutant { return nil }

var _ = regexp.MustCompile
var _ = slices.Contains[[]int]
