// Package pnp reads and moves the map of packages that Yarn Plug'n'Play keeps in place of a node_modules.
package pnp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The files that Yarn writes beside yarn.lock. The map is in Script, or else in Data.
const (
	Script = ".pnp.cjs"
	Data   = ".pnp.data.json"
	Loader = ".pnp.loader.mjs"
)

var (
	locationField = regexp.MustCompile(`("packageLocation": ")([^"]*)"`)
	// A package with peers has a path for each set of them. The number counts the steps up from the folder that holds __virtual__.
	virtualPath = regexp.MustCompile(`^(.*)(/__virtual__/[^/]+/)(\d+)/(.*)$`)
)

// Real gives the path on disk for a location in the map of the folder home. It may lead into a zip file.
func Real(home, location string) string {
	if parts := virtualPath.FindStringSubmatch(location); parts != nil {
		steps, _ := strconv.ParseUint(parts[3], 10, 8) // it is cut to more than any path has
		location = parts[1] + strings.Repeat("/..", int(steps)) + "/" + parts[4]
	}
	return filepath.Join(home, filepath.FromSlash(location))
}

// Move rewrites a map of the folder from for the folder to, so that the packages which stay are still found.
func Move(content []byte, from, to string, stays func(onDisk string) bool) []byte {
	return locationField.ReplaceAllFunc(content, func(field []byte) []byte {
		parts := locationField.FindSubmatch(field)
		location := string(parts[2])
		if !stays(Real(from, location)) {
			return field
		}
		virtual, base := virtualPath.FindStringSubmatch(location), to
		if virtual != nil {
			base = filepath.Join(to, virtual[1])
		}
		relative, err := filepath.Rel(base, Real(from, location))
		if err != nil {
			return field
		}
		location = filepath.ToSlash(relative)
		if virtual != nil {
			below := location
			for strings.HasPrefix(below, "../") {
				below = below[len("../"):]
			}
			location = fmt.Sprintf("%s%s%d/%s", virtual[1], virtual[2], (len(location)-len(below))/len("../"), below)
		}
		return fmt.Appendf(nil, `%s%s/"`, parts[1], location)
	})
}

// Package is one entry of the map.
type Package struct {
	Location string `json:"packageLocation"`
	// Dependencies holds pairs of a name and a reference. For an alias, the reference is such a pair itself.
	Dependencies [][2]any `json:"packageDependencies"`
}

// Map holds the packages by name and reference.
type Map map[[2]any]Package

// Read takes the content of Script or Data. What cannot be read gives an empty map.
func Read(content []byte) Map {
	_, registry, _ := bytes.Cut(content, []byte(`"packageRegistryData":`))
	var names [][2]json.RawMessage
	unquoted := strings.NewReplacer("\\\r\n", "", "\\\n", "", `\'`, `'`, `\\`, `\`).Replace(string(registry))
	_ = json.NewDecoder(strings.NewReader(unquoted)).Decode(&names)
	packages := Map{}
	for _, entry := range names {
		var name, reference string
		var versions [][2]json.RawMessage
		_, _ = json.Unmarshal(entry[0], &name), json.Unmarshal(entry[1], &versions)
		for _, version := range versions {
			var found Package
			_, _ = json.Unmarshal(version[0], &reference), json.Unmarshal(version[1], &found)
			packages[[2]any{name, reference}] = found
		}
	}
	return packages
}

// Dependency gives the location of a package that the workspace in a folder, such as "." or "apps/web", depends on.
func (m Map) Dependency(workspace, name string) string {
	for id, owner := range m {
		if id[1] != "workspace:"+workspace {
			continue
		}
		for _, dependency := range owner.Dependencies {
			if dependency[0] != name {
				continue
			}
			if alias, isAlias := dependency[1].([]any); isAlias && len(alias) == 2 {
				dependency = [2]any(alias)
			}
			return m[[2]any{fmt.Sprint(dependency[0]), fmt.Sprint(dependency[1])}].Location
		}
	}
	return ""
}
