// Package convention holds what programmers of every language mean by a name or a header: that code is generated or
// vendored, that a call logs, that a text is a path.
package convention

import (
	"regexp"
	"slices"
	"strings"
)

// Under reports whether one of the folders of dir has one of the names.
func Under(dir string, names ...string) bool {
	for folder := range strings.SplitSeq(dir, "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}

// IsVendored reports whether a folder holds copies of other projects.
func IsVendored(dir string) bool {
	return Under(dir, "vendor", "_vendor", "_vendored", "third_party", "third-party", "node_modules", "bower_components",
		"site-packages", "Pods", "Carthage")
}

// PathName matches the name of a text that is a path, in lower case and with its words set apart by "_". The run-times,
// which meet the names of fields, hold this same pattern. A profile is no file.
const PathName = `(path|dir|directory|directories|folder|root|home|cwd|(^|_)location|(^|[^o])file)s?(_*names?)?(_*$|_+(for|of|from)(_|$))`

var (
	pathName    = regexp.MustCompile(PathName)
	capitalized = regexp.MustCompile(`[A-Z][a-z]+`)
)

// NamesPath reports whether a text of this name is a path. Its wrong value is then never empty, since a clean-up
// would take that for the current folder.
func NamesPath(name string) bool {
	return pathName.MatchString(strings.ToLower(capitalized.ReplaceAllString(name, "_${0}_")))
}
