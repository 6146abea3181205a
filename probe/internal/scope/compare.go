package scope

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// compare keeps the functions and tests that have no equal at the base, in their own file or, if moved, in another.
func (s *Change) compare() {
	functions, tests, twins := leftovers{}, leftovers{}, s.numberTwins()
	for _, old := range s.Before {
		for i := range old.Functions {
			function := &old.Functions[i]
			functions.add(old.Path, function.Name+" "+function.Digest, cmp.Or(twins[function], function.Qualified))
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
			name := cmp.Or(twins[d.Function], d.Function.Qualified)
			if anywhere && replaced[d.Document.Path+"\x00"+name] {
				return false
			}
			return functions.take(d.Document.Path, d.Function.Name+" "+d.Function.Digest, name, anywhere)
		})
		s.Tests = slices.DeleteFunc(s.Tests, func(w catalog.Written) bool {
			return tests.take(w.Document.Path, fmt.Sprint(w.Test.Digest, w.Test.Disabled), w.Test.Name, anywhere) && !s.hasNewRows(w)
		})
	}
}

var tableRow = regexp.MustCompile(`^[^/#*].*["'\d].*,$|^["'].*,$`)

// hasNewRows reports whether a looped or parametrized test stands just after a table that has gained a row.
func (s *Change) hasNewRows(w catalog.Written) bool {
	before := s.Before[w.Document.Path]
	if before == nil || w.Test.Pattern == "" || w.Document.Role != source.TestCode {
		return false
	}
	from := 1
	for _, other := range w.Document.Tests {
		if other.EndLine < w.Test.Line {
			from = max(from, other.EndLine+1)
		}
	}
	return slices.ContainsFunc(strings.Split(w.Document.Lines(from, w.Test.Line-1), "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return tableRow.MatchString(line) && !bytes.Contains(before.Content, []byte(strings.TrimSuffix(line, ",")))
	})
}

// numberTwins names, by their order, the functions of a file that nothing else tells apart, such as the methods of
// two unnamed objects. Where one was added or removed, order says nothing.
func (s *Change) numberTwins() map[*source.Function]string {
	names := map[*source.Function]string{}
	for _, document := range s.Documents {
		old := s.Before[document.Path]
		if old == nil {
			continue
		}
		before := byHeading(old)
		for heading, now := range byHeading(document) {
			for i := 0; len(now) > 1 && len(now) == len(before[heading]) && i < len(now); i++ {
				name := fmt.Sprint(heading, i)
				names[now[i]], names[before[heading][i]] = name, name
			}
		}
	}
	return names
}

// byHeading groups functions by their name and their text up to the end of their parameters, which tells overloads apart.
func byHeading(document *catalog.Document) map[string][]*source.Function {
	groups := map[string][]*source.Function{}
	for i := range document.Functions {
		function := &document.Functions[i]
		text := document.Content[function.Span.Start:function.Span.End]
		named := max(0, bytes.Index(text, []byte(function.Name+"(")))
		heading := function.Qualified + " " + string(text[:named+bytes.IndexByte(text[named:], ')')+1])
		groups[heading] = append(groups[heading], function)
	}
	return groups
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
