package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"gutcheck/internal/text"
)

const (
	fileName    = "gutcheck.toml"
	fileVersion = int64(1)
)

// File is a gutcheck.toml as it was read. The zero File stands for none.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Find reads the nearest gutcheck.toml in dir or above it, within the repository.
func Find(dir string) (File, error) {
	path := nearest(dir)
	if path == "" {
		return File{}, nil
	}
	content, err := text.ReadFile(path)
	return File{path, string(content)}, err
}

func nearest(dir string) string {
	dir = resolve(dir)
	for found := ""; ; dir = filepath.Dir(dir) {
		if found == "" && exists(filepath.Join(dir, fileName)) {
			found = filepath.Join(dir, fileName)
		}
		if exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			return found
		}
	}
}

// table is the settings that one TOML table may hold.
type table struct {
	prefix string
	flags  *pflag.FlagSet
	given  func(flag string) bool
	// others are the keys that are read elsewhere, or belong elsewhere, for suggestions.
	others []string
	// above holds the keys of the top level, which TOML puts in a table if they are written below its heading.
	above *pflag.FlagSet
}

func newTable(prefix string, given func(string) bool, binders ...func(*pflag.FlagSet)) table {
	flags := pflag.NewFlagSet(prefix, pflag.ContinueOnError)
	for _, bind := range binders {
		bind(flags)
	}
	return table{prefix: prefix, flags: flags, given: given}
}

func (c *Config) read(content, dir string, given func(string) bool) error {
	values, err := parse(content)
	if err != nil {
		return err
	}
	if _, set := values[unconfined]; set {
		return errors.New("unconfined is not for a repository to decide: remove it, and pass --unconfined or run gutcheck allow-unconfined")
	}
	gate, crap := newTable("gate.", noFlag, c.Gate.bind), newTable("crap.", noFlag, c.Crap.bind)
	// These add up, so the file's are read even when some were given.
	adding := []string{"exclude", "allow-write", "allow-connect"}
	top := newTable("", func(flag string) bool { return !slices.Contains(adding, flag) && given(flag) }, c.BindProbe, c.BindFailOn, c.BindColor)
	top.flags.AddFlag(gate.flags.Lookup("strict"))
	gate.above, crap.above = top.flags, top.flags
	top.others = slices.Concat([]string{"version", "env", "gate", "crap"}, gate.keys(), crap.keys())

	sections := map[string]map[string]any{}
	for _, name := range []string{"env", "gate", "crap"} {
		section, isTable := values[name].(map[string]any)
		if values[name] != nil && !isTable {
			return fmt.Errorf("%s must be a table: write [%[1]s] on a line, and its keys below", name)
		}
		sections[name] = section
		delete(values, name)
	}
	flagged := len(c.Options.Exclude)
	if err := errors.Join(top.set(values), gate.set(sections["gate"]), crap.set(sections["crap"]), c.setEnv(sections["env"])); err != nil {
		return err
	}
	below, err := filepath.Rel(filepath.Dir(c.Path), resolve(dir))
	c.Options.Exclude = append(c.Options.Exclude[:flagged:flagged], rebase(c.Options.Exclude[flagged:], filepath.ToSlash(below))...)
	return err
}

func parse(content string) (map[string]any, error) {
	var values map[string]any
	if err := toml.Unmarshal([]byte(content), &values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return nil, fmt.Errorf("line %d is not valid TOML:\n%s", line, syntax.String())
		}
		return nil, err
	}
	if version, ok := values["version"]; ok && version != fileVersion {
		return nil, fmt.Errorf("version = %#v is not one that this gutcheck reads: write version = %d, or upgrade gutcheck", version, fileVersion)
	}
	delete(values, "version")
	return values, nil
}

func (c *Config) setEnv(values map[string]any) error {
	for name, value := range values {
		switch value.(type) {
		case string, int64, float64, bool:
		default:
			return fmt.Errorf("env.%s must be a text in quotes", name)
		}
		if name == "" || strings.Contains(name, "=") {
			return fmt.Errorf("env: %q cannot be the name of a variable", name)
		}
		if c.Options.Env == nil {
			c.Options.Env = map[string]string{}
		}
		c.Options.Env[name] = fmt.Sprint(value)
	}
	return nil
}

func (t table) keys() []string {
	var keys []string
	t.flags.VisitAll(func(flag *pflag.Flag) { keys = append(keys, t.prefix+flag.Name) })
	return slices.DeleteFunc(keys, func(key string) bool { return key == unconfined })
}

func (t table) set(values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := strings.ReplaceAll(key, "_", "-")
		flag := t.flags.Lookup(name)
		if flag == nil {
			return t.unknown(key, name)
		}
		if _, twice := values[name]; twice && name != key {
			return fmt.Errorf("%q and %q are the same key: keep one", t.prefix+name, t.prefix+key)
		}
		if t.given(name) {
			continue
		}
		if err := setValue(flag.Value, values[key]); err != nil {
			return fmt.Errorf("%s%s: %w", t.prefix, key, err)
		}
	}
	return nil
}

func (t table) unknown(key, name string) error {
	if t.above != nil && t.above.Lookup(name) != nil {
		return fmt.Errorf("unknown key %q: it belongs above the first [table]", t.prefix+key)
	}
	known := append(t.keys(), t.others...)
	near := text.Nearest(t.prefix+name, known)
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, "."+name) }); i >= 0 {
		near = known[i]
	}
	if near != "" {
		return fmt.Errorf("unknown key %q: did you mean %q?", t.prefix+key, near)
	}
	return fmt.Errorf("unknown key %q: the keys are %s", t.prefix+key, strings.Join(known, ", "))
}

func setValue(to pflag.Value, value any) error {
	var fits bool
	var want string
	_, isText := value.(string)
	whole, isWhole := value.(int64)
	fraction, isFraction := value.(float64)
	switch to.Type() {
	case "bool":
		fits, want = value == true || value == false, "true or false, without quotes"
	case "int":
		fits, want = isWhole, "a whole number, without quotes"
	case "float64":
		fits, want = isWhole && whole >= 0 || isFraction && fraction >= 0, "a number, 0 or more, without quotes"
	case "seconds":
		fits, want = isWhole || isFraction || isText, "a number of seconds"
	case "list":
		if items, isList := value.([]any); isList {
			for _, item := range items {
				if err := setValue(to, item); err != nil {
					return err
				}
			}
			return nil
		}
		fits, want = isText, "a list of texts in quotes"
	default:
		fits, want = isText, "a text in quotes"
	}
	if !fits {
		return fmt.Errorf("give %s", want)
	}
	return to.Set(fmt.Sprint(value))
}
