package flow

import "slices"

// After this many steps a search gives up, and takes the case to be possible.
const patience = 2000

// satisfiable reports whether a goal can hold together with the facts.
func satisfiable(goal *formula, facts []*formula) bool {
	all, unknowns := &formula{operator: "&&", parts: []*formula{goal}}, goal.unknowns(nil)
	// Facts that have nothing to do with the goal would only multiply the cases.
	for grew := true; grew; {
		grew = false
		for _, fact := range facts {
			if !slices.Contains(all.parts, fact) && fact.bearsOn(unknowns) {
				all.parts, unknowns, grew = append(all.parts, fact), fact.unknowns(unknowns), true
			}
		}
	}
	chosen, steps := map[*unknown]float64{}, 0
	var search func(left []*unknown) bool
	search = func(left []*unknown) bool {
		steps++
		if result, ok := all.evaluate(chosen); ok || steps > patience {
			return result || !ok
		}
		defer delete(chosen, left[0])
		return slices.ContainsFunc(left[0].values, func(value float64) bool {
			chosen[left[0]] = value
			return search(left[1:])
		})
	}
	return search(unknowns)
}

// unknowns adds those of the formula to a list.
func (f *formula) unknowns(list []*unknown) []*unknown {
	if f.unknown != nil && !slices.Contains(list, f.unknown) {
		list = append(list, f.unknown)
	}
	for _, part := range f.parts {
		list = part.unknowns(list)
	}
	return list
}

func (f *formula) bearsOn(unknowns []*unknown) bool {
	_, isSettled := f.evaluate(nil)
	return isSettled || slices.Contains(unknowns, f.unknown) || slices.ContainsFunc(f.parts, func(part *formula) bool { return part.bearsOn(unknowns) })
}

// evaluate gives the formula's value, if the values chosen so far decide it.
func (f *formula) evaluate(chosen map[*unknown]float64) (result, ok bool) {
	switch f.operator {
	case "":
		if f.settled != nil {
			if result, ok = f.settled(); ok {
				return result, true
			}
		}
		value, ok := chosen[f.unknown]
		return f.test(value), ok
	case "!":
		result, ok = f.parts[0].evaluate(chosen)
		return !result, ok
	}
	decisive, areAllKnown := f.operator == "||", true
	for _, part := range f.parts {
		if result, ok = part.evaluate(chosen); ok && result == decisive {
			return decisive, true
		}
		areAllKnown = areAllKnown && ok
	}
	return !decisive, areAllKnown
}
