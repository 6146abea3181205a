package jvm

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"gutcheck/internal/source"
)

// The planted projects use a JUnit and a compiler plugin that the machine already has, so that the self-check works
// offline and behind a private repository. These versions are for a machine that has none.
const (
	fallbackJupiter  = "5.14.2"
	fallbackCompiler = "3.13.0"
)

func plantSources(files map[string][]byte, jupiter bool) {
	files["src/main/java/Planted.java"], _ = shims.ReadFile("shims/planted/Planted.java")
	test, _ := shims.ReadFile("shims/planted/PlantedTest.java")
	if !jupiter {
		test = []byte(strings.NewReplacer("jupiter.api.Assertions", "Assert", "jupiter.api.", "").Replace(string(test)))
	}
	files["src/test/java/PlantedTest.java"] = test
}

const plantedPOM = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>gutcheck</groupId><artifactId>planted</artifactId><version>1</version>
  <properties><maven.compiler.source>1.8</maven.compiler.source><maven.compiler.target>1.8</maven.compiler.target></properties>
  <dependencies>
    <dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><scope>test</scope></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>%s</version></plugin>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version><executions>
      <execution><id>default-resources</id><phase>none</phase></execution>
      <execution><id>default-testResources</id><phase>none</phase></execution>
    </executions></plugin>
  </plugins></build>
</project>
`

var (
	localRepositoryEntry = regexp.MustCompile(`<localRepository>\s*([^<]+?)\s*</`)
	versionEntry         = regexp.MustCompile(`>\s*(\d+\.\d+(?:\.\d+)?)\s*<`)
)

func plantMaven(files map[string][]byte, tree *source.Tree, dir string) {
	home, _ := os.UserHomeDir()
	repository := filepath.Join(home, maven.home, "repository")
	settings, _ := os.ReadFile(filepath.Join(home, maven.home, "settings.xml"))
	if match := localRepositoryEntry.FindSubmatch(xmlComment.ReplaceAll(settings, nil)); match != nil {
		repository = strings.ReplaceAll(string(match[1]), "${user.home}", home)
	}
	pom := tree.Read(path.Join(dir, "pom.xml"))
	// choose prefers a version that the project names, since that one is known to work here.
	choose := func(artifact string) string {
		versions := versionsWithJar(repository, artifact+"/*/*.jar", 1)
		for _, named := range versionEntry.FindAllSubmatch(pom, -1) {
			if slices.Contains(versions, string(named[1])) {
				return string(named[1])
			}
		}
		return newest(versions)
	}
	compiler := cmp.Or(choose("org/apache/maven/plugins/maven-compiler-plugin"), fallbackCompiler)
	jupiter, vintage := choose("org/junit/jupiter/junit-jupiter-engine"), choose("junit/junit")
	useJupiter := !strings.HasPrefix(vintage, "4.") || jupiter != "" && !bytes.Contains(pom, []byte("<artifactId>junit</artifactId>"))
	if useJupiter {
		files["pom.xml"] = fmt.Appendf(nil, plantedPOM, "org.junit.jupiter", "junit-jupiter-engine", cmp.Or(jupiter, fallbackJupiter), compiler)
	} else {
		files["pom.xml"] = fmt.Appendf(nil, plantedPOM, "junit", "junit", vintage, compiler)
	}
	plantSources(files, useJupiter)
}

// versionsWithJar lists the folders, some levels above each jar that a pattern matches, that are named as releases.
func versionsWithJar(root, pattern string, levels int) []string {
	jars, _ := fs.Glob(os.DirFS(root), pattern)
	var versions []string
	for _, jar := range jars {
		parts := strings.Split(jar, "/")
		if version := parts[len(parts)-1-levels]; semver.IsValid("v"+version) && !strings.Contains(version, "-") {
			versions = append(versions, version)
		}
	}
	return versions
}

// newest passes over JUnit 6 where there is a choice, since that needs Java 17.
func newest(versions []string) string {
	older := slices.DeleteFunc(slices.Clone(versions), func(version string) bool { return semver.Compare("v"+version, "v6") >= 0 })
	if len(older) > 0 {
		versions = older
	}
	return slices.MaxFunc(append(versions, ""), func(a, b string) int { return semver.Compare("v"+a, "v"+b) })
}

const plantedBuild = `plugins { id 'java' }
repositories { mavenCentral() }
dependencies { testImplementation(%s) }
test { %s() }
`

func plantGradle(files map[string][]byte) {
	cache := filepath.Join(gradleUserHome(), "caches", "modules-2", "files-2.1")
	version := func(module string) string { return newest(versionsWithJar(cache, module+"/*/*/*.jar", 2)) }
	jupiter := version("org.junit.jupiter/junit-jupiter-engine")
	platformVersion := strings.Replace("v"+jupiter, "v5.", "v1.", 1)[1:]

	dependencies, framework := cachedJars(cache,
		"org.junit.jupiter/junit-jupiter-api/"+jupiter, "org.junit.jupiter/junit-jupiter-engine/"+jupiter,
		"org.junit.platform/junit-platform-commons/"+platformVersion, "org.junit.platform/junit-platform-engine/"+platformVersion,
		"org.junit.platform/junit-platform-launcher/"+platformVersion, "org.opentest4j/opentest4j/"+version("org.opentest4j/opentest4j"),
	), "useJUnitPlatform"
	if vintage := cachedJars(cache, "junit/junit/"+version("junit/junit"), "org.hamcrest/hamcrest-core/1.3"); dependencies == "" && vintage != "" {
		dependencies, framework = vintage, "useJUnit"
	}
	dependencies = cmp.Or(dependencies, "'org.junit.jupiter:junit-jupiter:"+fallbackJupiter+"'")
	files["build.gradle"] = fmt.Appendf(nil, plantedBuild, dependencies, framework)
	files["settings.gradle"] = []byte("rootProject.name = 'planted'\n")
	files["gradle.properties"] = []byte("org.gradle.daemon=false\n")
	plantSources(files, framework != "useJUnit")
}

// cachedJars returns a dependency on the jars of some modules in Gradle's cache, or "" if one is missing.
func cachedJars(cache string, modules ...string) string {
	var paths []string
	for _, module := range modules {
		jars, _ := fs.Glob(os.DirFS(cache), module+"/*/*[0-9].jar")
		if len(jars) == 0 {
			return ""
		}
		paths = append(paths, "'"+strings.ReplaceAll(filepath.ToSlash(filepath.Join(cache, jars[0])), "'", `\'`)+"'")
	}
	return "files(" + strings.Join(paths, ", ") + ")"
}
