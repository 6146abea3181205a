package script

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	makeAssignment = regexp.MustCompile(`^\s*(?:override\s+)?(export\s+)?([\w.-]+)\s*(=|:{1,3}=|\?=|\+=|!=)\s*(.*)$`)
	makeRule       = regexp.MustCompile(`^([^\s:=#][^:=#]*)::?\s*(.*)$`)
	makeComment    = regexp.MustCompile(`\s*#.*`)
	makeComparison = regexp.MustCompile(`^[("']\s*(.*?)\s*(?:,|["']\s+["'])\s*(.*?)\s*[)"']$`)
)

// makefile is the part of GNU Make that test targets use: variables, conditions, includes and plain rules.
type makefile struct {
	shell
	values   map[string]string
	given    map[string]bool // on the command line, which wins
	exported map[string]bool // "" is all
	rules    map[string]*rule
}

type rule struct {
	needs, assignments, recipe []string
	done                       bool
}

func (s shell) make(args []string) {
	m := makefile{values: map[string]string{"MAKE": "make"}, given: map[string]bool{}, exported: map[string]bool{}, rules: map[string]*rule{}}
	var targets []string
	for i := 0; i < len(args); i++ {
		name, value, isAssignment := strings.Cut(args[i], "=")
		switch {
		case name == "-C" && i+1 < len(args):
			s, i = s.in(args[i+1]), i+1
		case strings.HasPrefix(name, "-"):
		case isAssignment:
			m.values[name], m.given[name], m.exported[name] = value, true, true
		default:
			targets = append(targets, name)
		}
	}
	m.shell, m.values["CURDIR"], m.values["PWD"], m.values["MAKEFILE_LIST"] = s, s.dir, s.dir, "Makefile"
	m.parse(cmp.Or(s.read("GNUmakefile"), s.read("makefile"), s.read("Makefile")))
	for _, target := range targets {
		m.build(target)
	}
}

func (m makefile) parse(text string) {
	var current []*rule
	var branches conditions
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		recipe, isRecipe := strings.CutPrefix(line, "\t")
		isRecipe, line = isRecipe && current != nil, makeComment.ReplaceAllString(line, "")
		switch {
		case !isRecipe && branches.follow(line, m.holds), !branches.active():
		case isRecipe:
			for _, each := range current {
				each.recipe = append(each.recipe, recipe)
			}
		case strings.TrimSpace(line) != "":
			current = m.declare(line)
		}
	}
}

// declare takes a line outside recipes, and returns the rules that it starts.
func (m makefile) declare(line string) (started []*rule) {
	words := strings.Fields(line)
	switch parts := makeRule.FindStringSubmatch(line); {
	case m.assign(line):
	case words[0] == "export" && len(words) == 1, words[0] == ".EXPORT_ALL_VARIABLES:":
		m.exported[""] = true
	case words[0] == "export":
		for _, name := range strings.Fields(m.expand(line)) {
			m.exported[name] = true
		}
	case strings.HasSuffix(words[0], "include") && m.depth < deepest:
		for _, name := range strings.Fields(m.expand(line))[1:] {
			inner := m
			inner.depth++
			inner.parse(m.read(name))
		}
	case parts != nil:
		for _, name := range strings.Fields(m.expand(parts[1])) {
			m.rules[name] = cmp.Or(m.rules[name], &rule{})
			started = append(started, m.rules[name])
			m.rules[name].add(parts[2])
		}
	}
	return started
}

func (r *rule) add(text string) {
	if makeAssignment.MatchString(text) {
		r.assignments = append(r.assignments, text)
		return
	}
	needs, recipe, _ := strings.Cut(text, ";")
	r.needs, r.recipe = append(r.needs, needs), append(r.recipe, recipe)
}

func (m makefile) assign(line string) bool {
	parts := makeAssignment.FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	name, value := parts[2], parts[4]
	m.exported[name] = m.exported[name] || parts[1] != ""
	switch old, operator := m.value(name), parts[3]; {
	case m.given[name], operator == "?=" && old != "":
	case operator == "+=":
		m.values[name] = strings.TrimSpace(old + " " + value)
	case operator == "!=":
		m.values[name] = unknown
	case strings.HasPrefix(operator, ":"):
		m.values[name] = strings.ReplaceAll(m.expand(value), "$", "$$")
	default:
		m.values[name] = value
	}
	return true
}

func (m makefile) value(name string) string {
	if value, ok := m.values[name]; ok {
		return value
	}
	return strings.ReplaceAll(lookUp(m.env, name), "$", "$$")
}

func (m makefile) holds(keyword, condition string) bool {
	if sides := makeComparison.FindStringSubmatch(m.expand(condition)); strings.HasSuffix(keyword, "eq") {
		return (sides != nil && sides[1] == sides[2]) == (keyword == "ifeq")
	}
	return (m.value(m.expand(condition)) != "") == (keyword == "ifdef")
}

func (m makefile) build(target string) {
	found := m.rules[target]
	if found == nil || found.done {
		return
	}
	found.done, m.values, m.exported = true, maps.Clone(m.values), maps.Clone(m.exported)
	for _, line := range found.assignments {
		m.assign(line)
	}
	for _, need := range strings.Fields(m.expand(strings.Join(found.needs, " "))) {
		m.build(need)
	}
	s := m.shell
	for _, name := range slices.Sorted(maps.Keys(m.values)) {
		isOwn := slices.Contains([]string{"MAKE", "MAKEFILE_LIST", "CURDIR", "SHELL"}, name)
		if !isOwn && (m.exported[""] || m.exported[name] || m.exported[unknown] || lookUp(s.env, name) != "") {
			s = s.with(name + "=" + m.expand(m.values[name]))
		}
	}
	var lines []string
	for _, line := range found.recipe {
		lines = append(lines, strings.TrimLeft(m.expand(line), "@-+ \t"))
	}
	if m.rules[".ONESHELL"] != nil {
		lines = []string{strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		s.line(line)
	}
}
