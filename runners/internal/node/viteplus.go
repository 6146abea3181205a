package node

import (
	"os"
	"path/filepath"
	"regexp"
)

var vitePlusTest = regexp.MustCompile(`\bvp\s+test\b`)

func usesVitePlus(root, dir string) bool {
	content, _ := os.ReadFile(filepath.Join(root, filepath.FromSlash(dir), "package.json")) // with none, there is no script
	return vitePlusTest.Match(content)
}

// vitestOfVitePlus finds the Vitest that `vp test` starts, which is a dependency of vite-plus and maybe not of the project.
func vitestOfVitePlus(root, dir string) (module, bool) {
	front, err := findModule(root, dir, "vite-plus")
	if err != nil {
		return module{}, false
	}
	for _, name := range []string{"@voidzero-dev/vite-plus-test", "vitest"} {
		if front.Dependencies[name] != "" {
			found, err := front.dependency(name)
			return found, err == nil
		}
	}
	return module{}, false
}

// dependency finds a package as the module's own code would, from where its links lead.
func (m module) dependency(name string) (module, error) {
	folder, err := filepath.EvalSymlinks(m.folder)
	if err != nil {
		return module{}, err
	}
	found, err := findModule("", filepath.ToSlash(folder), name)
	found.modules = m.modules
	return found, err
}
