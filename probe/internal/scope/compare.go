package scope

import (
	"fmt"
	"slices"

	"gutcheck/langs/catalog"
)

// compare keeps the functions and tests that have no equal at the base, in their own file or, if moved, in another.
func (s *Change) compare() {
	functions, tests := leftovers{}, leftovers{}
	for _, old := range s.Before {
		for _, function := range old.Functions {
			functions.add(old.Path, function.Name+" "+function.Digest, function.Qualified)
		}
		for _, test := range old.Tests {
			tests.add(old.Path, fmt.Sprint(test.Digest, test.Disabled), test.Name)
		}
	}
	for _, document := range s.Documents {
		for i := range document.Functions {
			s.Functions = append(s.Functions, catalog.Definition{Document: document, Function: &document.Functions[i]})
		}
		for i := range document.Tests {
			s.Tests = append(s.Tests, catalog.Written{Document: document, Test: &document.Tests[i]})
		}
	}
	for _, anywhere := range []bool{false, true} {
		// A function that stands where another body stood has changed, wherever its code came from.
		replaced := functions.places()
		s.Functions = slices.DeleteFunc(s.Functions, func(d catalog.Definition) bool {
			if anywhere && replaced[d.Document.Path+"\x00"+d.Function.Qualified] {
				return false
			}
			return functions.take(d.Document.Path, d.Function.Name+" "+d.Function.Digest, d.Function.Qualified, anywhere)
		})
		s.Tests = slices.DeleteFunc(s.Tests, func(w catalog.Written) bool {
			return tests.take(w.Document.Path, fmt.Sprint(w.Test.Digest, w.Test.Disabled), w.Test.Name, anywhere)
		})
	}
}

// leftovers holds the places of the base's definitions by their code. Each can account for one of today's,
// so a copy is new and a move is not.
type leftovers map[string][]string

func (l leftovers) add(path, code, name string) { l[code] = append(l[code], path+"\x00"+name) }

func (l leftovers) places() map[string]bool {
	all := map[string]bool{}
	for _, places := range l {
		for _, place := range places {
			all[place] = true
		}
	}
	return all
}

func (l leftovers) take(path, code, name string, anywhere bool) bool {
	i := slices.IndexFunc(l[code], func(place string) bool { return anywhere || place == path+"\x00"+name })
	if i >= 0 {
		l[code] = slices.Delete(l[code], i, i+1)
	}
	return i >= 0
}
