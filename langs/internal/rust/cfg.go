package rust

import (
	"cmp"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
)

// unbuilt says why a plain cargo test may leave a function out, or returns "".
func unbuilt(file *module, function *node) string {
	features := []string{"default"}
	if owner := cargotoml.Owner(file.tree, file.file); owner != nil {
		for i := 0; i < len(features); i++ {
			for _, implied := range owner.Features[features[i]] {
				if name, _, _ := strings.Cut(implied, "/"); !slices.Contains(features, name) {
					features = append(features, name)
				}
			}
		}
	}
	for _, condition := range slices.Concat(conditions(function), file.conditions()) {
		if p := (predicate{cfgToken.FindAllString(condition, -1), features}); !p.holds() {
			return "it needs cfg(" + condition + ")"
		}
	}
	return ""
}

var cfgToken = regexp.MustCompile(`"[^"]*"|\w+|[()=]`)

// predicate evaluates a cfg predicate for a debug build on this machine.
type predicate struct{ tokens, features []string }

func (p *predicate) next() (token string) {
	if len(p.tokens) > 0 {
		token, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return token
}

func (p *predicate) takes(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.next() != ""
}

func (p *predicate) holds() bool {
	name := p.next()
	if p.takes("=") {
		value := strings.Trim(p.next(), `"`)
		return name == "feature" && slices.Contains(p.features, value) || host()[name] == value
	}
	if !p.takes("(") {
		return name == "debug_assertions" || name == "true" || name == host()["target_family"]
	}
	var parts []bool
	for len(p.tokens) > 0 && !p.takes(")") {
		// Code is built both with and without test: for its own tests, and for those that use it from outside.
		isTest := p.tokens[0] == "test"
		parts = append(parts, p.holds() || isTest && name != "not")
	}
	if name == "all" {
		return !slices.Contains(parts, false)
	}
	return slices.Contains(parts, true) == (name == "any")
}

func host() map[string]string {
	return map[string]string{
		"target_os":     strings.Replace(goruntime.GOOS, "darwin", "macos", 1),
		"target_family": cmp.Or(map[string]string{"windows": "windows"}[goruntime.GOOS], "unix"),
		"target_arch":   map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[goruntime.GOARCH],
		"target_endian": "little", "target_pointer_width": "64", "panic": "unwind",
	}
}
