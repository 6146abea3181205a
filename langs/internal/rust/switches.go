package rust

import (
	"fmt"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/mutate"
)

// switches inserts line mutants. Each becomes "if ON { REPLACEMENT } else { ORIGINAL }", which is just the edit
// made by hand, and leaves the original in place for the switches inside it.
func (w *rewrite) switches(job source.FileJob, refused map[int]string) {
	for wanted, found := range mutate.Switches(job.Switches, func() []mutate.Mutant { return mutantsIn(w.file, job.Content) }, refused) {
		function, mutated := found.Node.Tree().Ancestor("function_item"), found.With
		if found.Left != "" {
			mutated = swapped(found.Node.Tree(), found.With, oneLine)
		}
		if reason := w.makeRunTime(function); reason != "" {
			refused[wanted.ID] = reason
			continue
		}
		on := isOn(wanted.ID)
		before := w.placed(function, "(if ("+on+") { ") + mutated + " } else { "
		after := " })"
		if found.Kind == source.CallRemoved {
			before, after = w.placed(function, "if !("+on+") { "), " }"
		}
		if wanted.InfectionCheck != 0 {
			opening, closing := found.InfectionCheck(isOn(wanted.InfectionCheck))
			before, after = before+w.placed(function, opening), w.placed(function, closing)+after
		}
		w.wraps = append(w.wraps, wrap{found.Span, before, after})
	}
}

func isOn(id int) string {
	return fmt.Sprintf(`{ static SWITCH: %[1]s::Guard = %[1]s::Guard::new(%d, ""); SWITCH.on() }`, runtime, id)
}
