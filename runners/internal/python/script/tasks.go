package script

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/syntax"
)

// table is a value of a TOML file.
type table = map[string]any

func (s shell) toml(name string) (parsed table) {
	_ = toml.Unmarshal([]byte(s.read(name)), &parsed) // its own tool explains a broken one
	return parsed
}

func at(value any, keys ...string) any {
	for _, key := range keys {
		inside, _ := value.(table)
		value = inside[key]
	}
	return value
}

var extraArguments = regexp.MustCompile(`\{(?:pos)?args(?::([^{}]*))?\}`)

// task reads one of Poe, PDM, taskipy, Hatch, Rye or Pipenv.
func (s shell) task(name string) {
	tool := at(s.toml("pyproject.toml"), "tool")
	hatch := at(tool, "hatch", "envs", "default")
	s.withTable(at(tool, "poe", "env")).steps(at(tool, "poe", "tasks", name))
	s.withTable(at(tool, "pdm", "scripts", "_", "env")).steps(at(tool, "pdm", "scripts", name))
	s.withTable(at(hatch, "env-vars")).steps(at(hatch, "scripts", name))
	s.steps(at(tool, "taskipy", "tasks", name))
	s.steps(at(tool, "rye", "scripts", name))
	if script := at(s.toml("Pipfile"), "scripts", name); script != nil {
		s.withFile(".env").steps(script)
	}
}

func (s shell) steps(task any) {
	switch task := task.(type) {
	case string:
		s.line(extraArguments.ReplaceAllString(task, "$1"))
	case []any:
		for _, step := range task {
			s.steps(step)
		}
	case table:
		for _, key := range []string{"envfile", "env_file", "env-file"} {
			if file, ok := task[key].(string); ok {
				s = s.withFile(file)
			}
		}
		if s = s.withTable(task["env"]); wordsOf(task["cmd"]) != "" {
			s.steps(wordsOf(task["cmd"]))
		}
		s.steps(task["shell"])
	}
}

// wordsOf makes a command line of a text, or of a list of words.
func wordsOf(command any) string {
	line, _ := command.(string)
	words, _ := command.([]any)
	for _, word := range words {
		if text, ok := word.(string); ok {
			quoted, _ := syntax.Quote(extraArguments.ReplaceAllString(text, "$1"), syntax.LangBash)
			line += " " + quoted
		}
	}
	return line
}

func (s shell) withTable(variables any) shell {
	values, _ := variables.(table)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, isTable := values[name].(table); !isTable {
			s = s.with(name + "=" + s.substituted(fmt.Sprint(values[name])))
		}
	}
	return s
}

var (
	justVariable = regexp.MustCompile(`(?m)^(export\s+)?([\w-]+)\s*:=\s*(?:"([^"]*)"|'([^']*)')\s*(?:#.*)?$`)
	justInsert   = regexp.MustCompile(`\{\{\s*(.*?)\s*\}\}`)
	justDefault  = regexp.MustCompile(`([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'))?`)
	justDotenv   = regexp.MustCompile(`(?m)^set dotenv-load(\s*:=\s*true)?\s*$`)
)

// just reads a recipe of a justfile, after those that it needs.
func (s shell) just(name string) {
	text := strings.ReplaceAll(cmp.Or(s.read("justfile"), s.read("Justfile"), s.read(".justfile")), "\\\n", " ")
	recipe := regexp.MustCompile(`(?m)^@?` + regexp.QuoteMeta(name) + `((?: [^:\n]*)?):((?: .*)?)((?:\n+[ \t].*)*)$`).FindStringSubmatch(text)
	if s.depth++; recipe == nil || s.depth > deepest {
		return
	}
	if justDotenv.MatchString(text) {
		s = s.withFile(".env")
	}
	values := map[string]string{"justfile_directory()": s.dir}
	for _, variable := range justVariable.FindAllStringSubmatch(text, -1) {
		if values[variable[2]] = variable[3] + variable[4]; variable[1] != "" {
			s = s.with(variable[2] + "=" + values[variable[2]])
		}
	}
	for _, parameter := range justDefault.FindAllStringSubmatch(recipe[1], -1) {
		values[parameter[1]] = parameter[2] + parameter[3]
	}
	for _, need := range strings.Fields(recipe[2]) {
		s.just(need)
	}
	body := justInsert.ReplaceAllStringFunc(recipe[3], func(insert string) string {
		if value, known := values[justInsert.FindStringSubmatch(insert)[1]]; known {
			return value
		}
		return unknown
	})
	if strings.HasPrefix(strings.TrimSpace(body), "#!") {
		s.line(body)
		return
	}
	for line := range strings.Lines(body) {
		s.line(strings.TrimLeft(line, "@- \t"))
	}
}
