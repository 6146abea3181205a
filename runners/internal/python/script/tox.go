package script

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	toxSection     = regexp.MustCompile(`(?m)^\[testenv\][ \t]*((?:\n(?:[^\[\n].*)?)*)`)
	toxSetting     = regexp.MustCompile(`(?m)^(\w+)\s*=(.*(?:\n+[ \t#].*)*)`)
	toxFactor      = regexp.MustCompile(`^[\w!,{}.-]+:\s`)
	toxPlaceholder = regexp.MustCompile(`\{([^{}]*)\}`)
)

// tox reads the settings that all of its environments share.
func (s shell) tox() {
	base := at(s.toml("tox.toml"), "env_run_base")
	if base == nil {
		base = at(s.toml("pyproject.toml"), "tool", "tox", "env_run_base")
	}
	commands, _ := at(base, "commands").([]any)
	for _, command := range commands {
		s.withTable(at(base, "set_env")).line(s.substituted(wordsOf(command)))
	}
	section := toxSection.FindStringSubmatch(cmp.Or(s.read("tox.ini"), s.read("setup.cfg")))
	if section == nil {
		return
	}
	settings := map[string][]string{}
	for _, setting := range toxSetting.FindAllStringSubmatch(section[1], -1) {
		name := strings.ReplaceAll(setting[1], "_", "")
		for line := range strings.Lines(strings.ReplaceAll(setting[2], "\\\n", " ")) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !toxFactor.MatchString(line) {
				settings[name] = append(settings[name], line)
			}
		}
	}
	for _, line := range settings["setenv"] {
		if name, value, ok := strings.Cut(line, "="); ok {
			s = s.with(strings.TrimSpace(name) + "=" + s.substituted(strings.TrimSpace(value)))
		}
	}
	if len(settings["changedir"]) > 0 {
		return // its arguments are relative to a folder that is to hide the source
	}
	for _, line := range settings["commands"] {
		s.line(s.substituted(strings.TrimLeft(line, "-! ")))
	}
}

// substituted fills in tox's placeholders, innermost first.
func (s shell) substituted(text string) string {
	for range deepest {
		text = toxPlaceholder.ReplaceAllStringFunc(text, func(placeholder string) string {
			kind, rest, _ := strings.Cut(placeholder[1:len(placeholder)-1], ":")
			switch strings.ReplaceAll(kind, "_", "") {
			case "posargs", "args":
				return rest
			case "toxinidir", "toxroot", "root":
				return s.dir
			case "envpython":
				return "python"
			case "env":
				name, fallback, _ := strings.Cut(rest, ":")
				return cmp.Or(lookUp(s.env, name), fallback)
			case "/":
				return "/"
			}
			if placeholder == "{:}" {
				return ":"
			}
			return unknown
		})
	}
	return text
}
