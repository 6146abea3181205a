package node

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"gutcheck/internal/source"
)

// AreApart implements trial.Packaged. A package may run the code of those that it depends on, or that its files name.
func (t *tool) AreApart(tree *source.Tree, testFile, sourceFile string) bool {
	tester, home := packageOf(tree, testFile), packageOf(tree, sourceFile)
	return !source.Within(tester, home) && !source.Within(home, tester) && !reachedFrom(tree, tester)[home]
}

func packageOf(tree *source.Tree, file string) string {
	for _, dir := range slices.Backward(packageDirs(tree)) {
		if source.Within(file, dir) {
			return dir
		}
	}
	return "."
}

// dependencies lists the packages of the repository on which the one at dir depends.
func dependencies(tree *source.Tree, dir string) []string {
	return slices.DeleteFunc(slices.Clone(packageDirs(tree)), func(other string) bool {
		name := readManifest(tree, other).name
		return name == "" || !readManifest(tree, dir).mentions[name]
	})
}

type reachedKey string

var mayStartPrograms = regexp.MustCompile(`\.([cm]?[jt]sx?|jsonc?|toml|ya?ml|sh)$`)

func reachedFrom(tree *source.Tree, dir string) map[string]bool {
	return source.Cached(tree, reachedKey(dir), func() map[string]bool {
		queue, unnamed := []string{dir}, slices.Clone(packageDirs(tree))
		for _, file := range tree.Under(dir) {
			if !mayStartPrograms.MatchString(file) {
				continue
			}
			content := tree.Read(file)
			unnamed = slices.DeleteFunc(unnamed, func(other string) bool {
				isNamed := other != "." && namesPackage(content, other, readManifest(tree, other).name)
				if isNamed {
					queue = append(queue, other)
				}
				return isNamed
			})
		}
		reached := map[string]bool{}
		for ; len(queue) > 0; queue = queue[1:] {
			if !reached[queue[0]] {
				reached[queue[0]], queue = true, append(queue, dependencies(tree, queue[0])...)
			}
		}
		return reached
	})
}

// namesPackage looks for its name, or a path to its folder, also in parts as for path.join.
func namesPackage(content []byte, dir, name string) bool {
	base := path.Base(dir)
	if name != "" && bytes.Contains(content, []byte(name)) {
		return true
	}
	return bytes.Contains(content, []byte(base)) && slices.ContainsFunc([]string{"..", path.Base(path.Dir(dir))}, func(above string) bool {
		return slices.ContainsFunc([]string{"/", "', '", `", "`}, func(joint string) bool { return bytes.Contains(content, []byte(above+joint+base)) })
	})
}
