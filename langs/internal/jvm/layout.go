package jvm

import (
	"path"
	"regexp"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

var (
	// setRoot matches the conventional src/SET/LANGUAGE. Below it folders are packages, and say nothing of a file's role.
	setRoot       = regexp.MustCompile(`^((?:.*?/)??)src/([^/]+)/(java\d*|kotlin|groovy|scala|resources|java-templates)/`)
	testSet       = regexp.MustCompile(`^(it|e2e|test.*|.*Test.*|.*-tests?)$`)
	testName      = regexp.MustCompile(`(Tests?|TestCase|[a-z0-9]IT)\.\w+$`)
	otherPlatform = regexp.MustCompile(`^(js|wasm|web|` + nativeTargets + `)\w*Main$`)

	ignoredFolders = []string{"build", "target", "buildSrc", "build-logic", ".mvn", ".gradle", "testdata", "fixtures", runtimeFolder}
)

// Role classifies a file by the conventions of Maven and Gradle.
func (l Language) Role(name string) source.Role {
	if path.Ext(name) != l.Extension() {
		return source.Foreign
	}
	above, set := path.Dir(name), ""
	if match := setRoot.FindStringSubmatch(name); match != nil {
		if match[3] == "resources" || match[3] == "java-templates" || strings.Contains("/"+match[1], "/src/it/") {
			return source.Ignored
		}
		above, set = match[1], match[2]
	}
	switch {
	case convention.Under(above, ignoredFolders...), convention.IsVendored(above), convention.IsGeneratedPath(above, path.Base(name)),
		set == "jmh", set == "generated", strings.HasSuffix(name, "-info.java"):
		return source.Ignored
	case testSet.MatchString(set), set == "" && (convention.Under(above, "test", "tests") || testName.MatchString(name)):
		return source.TestCode
	}
	return source.Production
}

// sourceSet returns "main", "test", "commonMain" and the like, or "" for a file outside the conventional layout.
func sourceSet(name string) string {
	if match := setRoot.FindStringSubmatch(name); match != nil {
		return match[2]
	}
	return ""
}

func isMainSet(set string) bool { return set == "main" || strings.HasSuffix(set, "Main") }

// sourceRoot returns a folder that is compiled together with the file.
func sourceRoot(name, packageName string) string {
	if root, ok := strings.CutSuffix("./"+path.Dir(name), "/"+strings.ReplaceAll(packageName, ".", "/")); ok {
		return path.Clean(root)
	}
	if root := setRoot.FindString(name); root != "" {
		return path.Clean(root)
	}
	return path.Dir(name)
}
