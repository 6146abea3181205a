package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Excluder makes Catalog.Excluded from the user's globs, which are matched against what shown makes of a path.
func Excluder(globs []string, shown func(string) string) (func(string) bool, error) {
	var patterns []string
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("the exclude glob %q is malformed: close each [ and {", glob)
		}
		if glob = path.Clean(glob); !strings.Contains(glob, "/") {
			glob = "**/" + glob // as in .gitignore, a bare name matches at any depth
		}
		patterns = append(patterns, glob, glob+"/**")
	}
	return func(file string) bool {
		if len(patterns) > 0 {
			file = shown(file)
		}
		return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
	}, nil
}
