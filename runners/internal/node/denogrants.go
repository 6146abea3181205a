package node

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/runners/internal/node/script"
)

// withGrants adds to the permissions in deno's flags only what the shim and the guards need.
func (s *suite) withGrants(flags []string) []string {
	flags = spelledOut(flags)
	set, setDir := s.denoPermissionSet(flags)
	if slices.Contains(flags, "--allow-all") || set["all"] == true {
		return flags
	}
	for _, need := range []struct {
		kind  string
		names []string
	}{
		{"read", []string{s.workspace.State, filepath.Dir(s.guards)}}, {"write", []string{s.workspace.State}}, {"env", []string{"GUTCHECK_*"}},
	} {
		option, granted := "--allow-"+need.kind, set[need.kind]
		if detailed, isDetailed := granted.(map[string]any); isDetailed {
			granted = detailed["allow"]
		}
		listed := script.Values(flags, option)
		if listed != nil {
			granted = nil // a flag takes the place of the set's entry, and so would ours
		}
		if granted == true || slices.Contains(flags, option) {
			continue
		}
		for _, name := range words(granted) {
			if need.kind != "env" && !filepath.IsAbs(name) {
				name = filepath.Join(s.abs(setDir), name)
			}
			need.names = append(need.names, name)
		}
		for i, name := range need.names {
			need.names[i] = strings.ReplaceAll(name, ",", ",,")
		}
		flags = append(script.Without(flags, script.Options{option: flag}), option+"="+strings.Join(append(listed, need.names...), ","))
	}
	return flags
}

var (
	denoShortFlags = regexp.MustCompile(`^-([A-Za-z]+)(=.*)?$`)
	denoLongFlags  = map[rune]string{'A': "--allow-all", 'R': "--allow-read", 'W': "--allow-write", 'E': "--allow-env", 'P': "--permission-set"}
)

// spelledOut gives the long names of the flags that give permissions, also where they are run together as in -RWE.
func spelledOut(flags []string) (long []string) {
	for _, each := range flags {
		match := denoShortFlags.FindStringSubmatch(each)
		if match == nil {
			long = append(long, each)
			continue
		}
		for _, letter := range match[1] {
			long = append(long, cmp.Or(denoLongFlags[letter], "-"+string(letter)))
		}
		long[len(long)-1] += match[2]
	}
	return long
}

// denoPermissionSet returns the set that -P asks for, and the folder from which its paths lead.
func (s *suite) denoPermissionSet(flags []string) (set map[string]any, dir string) {
	at := slices.IndexFunc(flags, func(each string) bool { return strings.HasPrefix(each, "--permission-set") })
	if at < 0 {
		return nil, ""
	}
	_, name, _ := strings.Cut(flags[at], "=")
	configs := s.denoConfigs()
	for _, config := range configs {
		if own, isSet := config.Test.Permissions.(map[string]any); isSet && name == "" {
			return own, config.dir
		} else if named, isName := config.Test.Permissions.(string); isName && name == "" {
			name = named
		}
	}
	if name == "" {
		name = "default"
	}
	for _, config := range configs {
		if set := config.Permissions[name]; set != nil {
			return set, config.dir
		}
	}
	return nil, ""
}
