package rust

import (
	"fmt"
	"strings"

	"gutcheck/internal/source"
)

// switches inserts line mutants. Each becomes "if ON { REPLACEMENT } else { ORIGINAL }", which is just the edit
// made by hand, and leaves the original in place for the switches inside it.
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
		if reason := w.makeRunTime(found.function); reason != "" {
			refused[wanted.ID] = reason
			continue
		}
		on := isOn(wanted.ID)
		before := w.placed(found.function, "(if ("+on+") { ") + strings.TrimSpace(found.code) + " } else { "
		after := " })"
		if found.Kind == source.CallRemoved {
			before, after = w.placed(found.function, "if !("+on+") { "), " }"
		}
		if wanted.InfectionCheck != 0 {
			opening, closing := found.InfectionCheck(isOn(wanted.InfectionCheck))
			before, after = before+w.placed(found.function, opening), w.placed(found.function, closing)+after
		}
		w.wraps = append(w.wraps, wrap{found.Span, before, after})
	}
}

func isOn(id int) string {
	return fmt.Sprintf(`{ static SWITCH: %[1]s::Guard = %[1]s::Guard::new(%d, ""); SWITCH.on() }`, runtime, id)
}
