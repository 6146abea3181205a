package javascript

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gutcheck/internal/source"
)

var (
	globLoad     = compile(`import\.meta\.glob(?:<[^()]*?>)?\(\s*(\[[^\]]*\]|'[^'\n]*'|"[^"\n]*")`)
	templateLoad = compile("import\\s*\\(\\s*`([^`\\n$]*/[^`\\n]*\\$\\{[^`\\n]*)`\\s*\\)")
	quotedText   = compile(quoted)
	substitution = compile(`\$\{[^{}]*\}`)
)

// expandGlobs finds the scripts that a file loads by pattern, as in import.meta.glob('./pages/*.vue') and
// import(`./locales/${name}.js`). rest is its text without the loads that were followed.
func expandGlobs(tree *source.Tree, from, text string) (files []string, rest string) {
	follow := func(load string, patterns ...string) string {
		for _, pattern := range patterns {
			matches, isKnown := scriptsMatching(tree, from, pattern)
			if files = append(files, matches...); !isKnown {
				return load
			}
		}
		return ""
	}
	rest = globLoad().ReplaceAllStringFunc(text, func(load string) string {
		var patterns []string
		for _, match := range quotedText().FindAllStringSubmatch(globLoad().FindStringSubmatch(load)[1], -1) {
			if !strings.HasPrefix(match[1], "!") {
				patterns = append(patterns, match[1])
			}
		}
		if len(patterns) == 0 {
			return load
		}
		return follow(load, patterns...)
	})
	rest = templateLoad().ReplaceAllStringFunc(rest, func(load string) string {
		// A part may hold slashes, so only the folder before the first is sure.
		fixed := substitution().Split(templateLoad().FindStringSubmatch(load)[1], 2)[0]
		return follow(load, fixed[:strings.LastIndexByte(fixed, '/')+1]+"**")
	})
	return files, rest
}

// scriptsMatching is unsure of a pattern that matches no file at all, which may start with a bundler's alias.
func scriptsMatching(tree *source.Tree, from, pattern string) (scripts []string, isKnown bool) {
	if tree == nil {
		return nil, false
	}
	dir := path.Dir(from)
	rooted := nearestConfig(tree, dir).candidates(pattern)
	switch {
	case strings.HasPrefix(pattern, "."):
		rooted = []string{path.Join(dir, pattern)}
	case strings.HasPrefix(pattern, "/"):
		rooted = []string{path.Join(nearestPackage(tree, dir).dir, pattern[1:])}
	}
	for _, each := range rooted {
		base, _ := doublestar.SplitPattern(each)
		for _, name := range tree.Under(base) {
			if doublestar.MatchUnvalidated(each, name) {
				if isKnown = true; findFile(tree, name) == name {
					scripts = append(scripts, name)
				}
			}
		}
	}
	return scripts, isKnown
}
