package javascript

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

var builtinModules = strings.Fields("assert async_hooks buffer child_process cluster console crypto dgram diagnostics_channel " +
	"dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline " +
	"repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib")

func isBuiltinModule(specifier string) bool {
	name, _, _ := strings.Cut(specifier, "/")
	return strings.HasPrefix(name, "node:") || strings.HasPrefix(name, "bun:") || name == "bun" || slices.Contains(builtinModules, name)
}

// resolve returns the script of the tree that a specifier names. With no target, isKnown tells a dependency or
// an asset from what could not be followed, such as build output or an alias in a bundler's configuration.
func resolve(tree *source.Tree, from, specifier string) (target string, isKnown bool) {
	if tree == nil {
		return "", isBuiltinModule(specifier)
	}
	specifier, _, _ = strings.Cut(specifier, "?")
	dir := path.Dir(from)
	var candidates []string
	switch mapped := throughImportMap(tree, dir, specifier); {
	case isRemoteModule(specifier) || isRemoteModule(mapped) && workspaceCandidates(tree, specifier) == nil:
		return "", true
	case mapped != "" && !isRemoteModule(mapped):
		candidates = []string{mapped}
	case specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../"):
		candidates = []string{path.Join(dir, specifier)}
	case strings.HasPrefix(specifier, "#"):
		owner := nearestPackage(tree, dir)
		candidates = slices.Concat(owner.mapped(owner.Imports, specifier), nearestConfig(tree, dir).candidates(specifier))
	case strings.HasPrefix(specifier, "$app/"), strings.HasPrefix(specifier, "$env/"):
		return "", true // SvelteKit's own
	case specifier == "$lib" || strings.HasPrefix(specifier, "$lib/"): // its tsconfig.json is generated, and may be missing
		candidates = append(nearestConfig(tree, dir).candidates(specifier), path.Join(nearestPackage(tree, dir).dir, "src", specifier[1:]))
	default:
		candidates = slices.Concat(nearestConfig(tree, dir).candidates(specifier), workspaceCandidates(tree, specifier))
	}
	for _, candidate := range candidates {
		if found := findScript(tree, candidate); found != "" {
			return found, true
		}
		if tree.Has(candidate) {
			// Documents may hold code, and other assets do not.
			return "", !slices.Contains([]string{".mdx", ".svx", ""}, path.Ext(candidate))
		}
	}
	name, _ := splitPackage(specifier)
	return "", isBuiltinModule(specifier) || (workspaces(tree)[name] == nil && isDependency(tree, dir, name))
}

var compiledFrom = map[string][]string{".js": {".ts", ".tsx", ".jsx"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}

func findScript(tree *source.Tree, name string) string {
	if found := findFile(tree, name); found != "" {
		return found
	}
	if manifest := readPackage(tree, name); manifest != nil {
		for _, entry := range manifest.entries(".") {
			if found := findFile(tree, entry); found != "" {
				return found
			}
		}
	}
	return findFile(tree, path.Join(name, "index"))
}

func findFile(tree *source.Tree, name string) string {
	extension := path.Ext(name)
	if slices.Contains(extensions, extension) && tree.Has(name) {
		return name
	}
	for _, other := range compiledFrom[extension] {
		if found := strings.TrimSuffix(name, extension) + other; tree.Has(found) {
			return found
		}
	}
	for _, added := range extensions {
		if tree.Has(name + added) {
			return name + added
		}
	}
	return ""
}

// splitPackage splits "@scope/name/sub" into "@scope/name" and "./sub".
func splitPackage(specifier string) (name, subpath string) {
	parts, count := strings.Split(specifier, "/"), 1
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		count = 2
	}
	return strings.Join(parts[:count], "/"), strings.Join(slices.Concat([]string{"."}, parts[count:]), "/")
}

func workspaceCandidates(tree *source.Tree, specifier string) []string {
	name, subpath := splitPackage(specifier)
	if manifest := workspaces(tree)[name]; manifest != nil {
		return manifest.entries(subpath)
	}
	return nil
}

// matchPatterns looks a specifier up in a map whose keys may hold one "*", longest key first.
func matchPatterns(patterns map[string]any, specifier string) []string {
	keys := slices.Sorted(maps.Keys(patterns))
	slices.SortStableFunc(keys, func(a, b string) int { return len(b) - len(a) })
	var targets []string
	for _, key := range keys {
		prefix, suffix, isPattern := strings.Cut(key, "*")
		rest, hasPrefix := strings.CutPrefix(specifier, prefix)
		middle, hasSuffix := strings.CutSuffix(rest, suffix)
		if key == specifier || (isPattern && hasPrefix && hasSuffix) {
			for _, target := range leaves(patterns[key]) {
				targets = append(targets, strings.ReplaceAll(target, "*", middle))
			}
		}
	}
	return targets
}

// leaves lists the paths in a target, whatever their conditions.
func leaves(target any) []string {
	var found []string
	switch target := target.(type) {
	case string:
		found = append(found, target)
	case []any:
		for _, each := range target {
			found = append(found, leaves(each)...)
		}
	case map[string]any:
		for _, condition := range slices.Sorted(maps.Keys(target)) {
			if condition != "types" && condition != "browser" {
				found = append(found, leaves(target[condition])...)
			}
		}
	}
	return found
}
