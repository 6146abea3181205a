package ambient

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
)

var manifests = []string{
	"package.json", "go.mod", "go.work", "Cargo.toml", "pyproject.toml", "pom.xml",
	"settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts", "libs.versions.toml",
}

// These err towards finding a path: one too many costs only a look at its files.
var (
	npmPath    = regexp.MustCompile(`"(?:file:|link:|portal:)([^"]+)"|:\s*"(\.\./[^"]+)"`)
	tomlPath   = regexp.MustCompile(`\bpath\s*=\s*["']([^"']+)["']`)
	gradlePath = regexp.MustCompile(`\b(?:includeBuild|files?|fileTree|File|dirs?|srcDirs?)\b[^"'\n]*["'](?:\$\{?\w+\}?/)?([^"'$\n]+)["']`)
	mavenPath  = regexp.MustCompile(`<(?:systemPath|module|relativePath)>\s*(?:\$\{[\w.]*basedir\}/)?([^<$]+?)\s*<`)
	// mavenArtifact and gradleArtifact match the group and the name of a dependency.
	mavenArtifact  = regexp.MustCompile(`<groupId>\s*([\w.-]+)\s*</groupId>\s*<artifactId>\s*([\w.-]+)\s*<`)
	gradleArtifact = regexp.MustCompile(`["']([\w.-]+):([\w.-]+)[:"']`)
)

func declaredInTree(tree *source.Tree) []string {
	var paths []string
	for _, manifest := range tree.Named(manifests...) {
		paths = append(paths, declaredIn(tree.Abs(manifest))...)
	}
	return paths
}

// declaredIn returns the absolute paths of the local dependencies that a manifest names.
func declaredIn(manifest string) []string {
	content := read(manifest)
	var paths []string
	switch name := filepath.Base(manifest); {
	case name == "package.json":
		paths = captures(npmPath, content)
	case name == "go.mod" || strings.HasSuffix(name, ".work"):
		paths = goPaths(name, content)
	case name == "pom.xml":
		paths = append(captures(mavenPath, content), installedLocally(mavenArtifact, content)...)
	case name == "Cargo.toml" || name == "pyproject.toml":
		paths = captures(tomlPath, content)
	default:
		paths = append(captures(gradlePath, content), installedLocally(gradleArtifact, content)...)
	}
	for i, path := range paths {
		paths[i] = resolve(filepath.Dir(manifest), path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == filepath.Dir(path) })
}

func goPaths(name, content string) []string {
	var paths []string
	var replaced []*modfile.Replace
	if name == "go.mod" {
		if file, err := modfile.Parse(name, []byte(content), nil); err == nil {
			replaced = file.Replace
		}
	} else if file, err := modfile.ParseWork(name, []byte(content), nil); err == nil {
		replaced = file.Replace
		for _, use := range file.Use {
			paths = append(paths, use.Path)
		}
	}
	for _, replace := range replaced {
		if replace.New.Version == "" {
			paths = append(paths, replace.New.Path)
		}
	}
	return paths
}

// installedLocally finds the artifacts that mvn install or publishToMavenLocal put in the local repository.
func installedLocally(artifact *regexp.Regexp, content string) []string {
	home, _ := os.UserHomeDir() // without one there is no such repository
	var paths []string
	for _, match := range artifact.FindAllStringSubmatch(content, -1) {
		dir := filepath.Join(home, ".m2", "repository", strings.ReplaceAll(match[1], ".", "/"), match[2])
		if stamp(filepath.Join(dir, "maven-metadata-local.xml")) != "" {
			paths = slices.Concat(paths, glob(dir, "*/*.jar"), glob(dir, "*/*.pom"))
		}
	}
	return paths
}

func captures(pattern *regexp.Regexp, content string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(content, -1) {
		found = append(found, strings.Join(match[1:], ""))
	}
	return found
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func read(file string) string {
	content, _ := text.ReadFile(file) // what cannot be read names nothing
	return string(content)
}
