package jvm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// suite is one test task of Gradle or one execution of Surefire, as the build describes it. Paths are absolute.
type suite struct {
	Name, Module, WorkingDir, Java string
	// Framework is the driver's class for it. If it is empty, the class path decides.
	Framework            string
	ClassPath, ClassDirs []string
	JVMArgs              []string
	ArgLine              string
	// Properties, Environment and JUnit's configuration Parameters are NAME=VALUE.
	Properties, Environment, Parameters []string
	// IncludeFiles and ExcludeFiles are patterns for class files; IncludeNames and ExcludeNames, for CLASS.METHOD.
	IncludeFiles, ExcludeFiles     []string
	IncludeNames, ExcludeNames     []string
	IncludeTags, ExcludeTags       []string
	IncludeEngines, ExcludeEngines []string
}

const (
	platform = "Platform"
	junit4   = "JUnit4"
	testNG   = "TestNG"

	// quickStart leaves out the optimising compiler, which costs a short-lived JVM more than it saves.
	quickStart = "-XX:TieredStopAtLevel=1"
)

// readSuites reads the descriptions that a build wrote into a folder.
func readSuites(folder string) ([]*suite, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var suites []*suite
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		described := &suite{}
		if err = cmp.Or(err, json.Unmarshal(content, described)); err != nil {
			return nil, fmt.Errorf("read the build's description of its tests: %w", err)
		}
		described.Framework = cmp.Or(described.Framework, described.frameworkOnClassPath())
		suites = append(suites, described)
	}
	slices.SortFunc(suites, func(a, b *suite) int { return cmp.Compare(a.Name, b.Name) })
	return suites, nil
}

var frameworkJars = []struct {
	framework string
	jar       *regexp.Regexp
}{
	{platform, regexp.MustCompile(`^junit-platform-launcher`)},
	{testNG, regexp.MustCompile(`^testng-\d`)},
	{junit4, regexp.MustCompile(`^junit(-dep)?(-4.*|4)?\.jar$`)},
}

// frameworkOnClassPath chooses as Surefire does.
func (s *suite) frameworkOnClassPath() string {
	for _, known := range frameworkJars {
		if slices.ContainsFunc(s.ClassPath, func(entry string) bool { return known.jar.MatchString(filepath.Base(entry)) }) {
			return known.framework
		}
	}
	return ""
}

// selects reports whether the build would look for tests in a class.
func (s *suite) selects(class string) bool {
	file := strings.ReplaceAll(class, ".", "/")
	included, restricted := false, false
	for _, pattern := range s.IncludeFiles {
		if negated, ok := strings.CutPrefix(pattern, "!"); ok && matchesClassFile(negated, file) {
			return false
		} else if !ok {
			restricted, included = true, included || matchesClassFile(pattern, file)
		}
	}
	return (included || !restricted) && !slices.ContainsFunc(s.ExcludeFiles, func(pattern string) bool {
		return !strings.Contains(pattern, "#") && matchesClassFile(pattern, file)
	})
}

// matchesClassFile takes Gradle's patterns and Surefire's looser ones, for a path with no extension.
func matchesClassFile(pattern, file string) bool {
	if expression, ok := strings.CutPrefix(pattern, "%regex["); ok {
		expression, _, _ = strings.Cut(strings.TrimSuffix(expression, "]"), "#")
		matched, _ := regexp.MatchString("^(?:"+expression+")$", file+".class")
		return matched
	}
	pattern, _, _ = strings.Cut(strings.TrimSpace(pattern), "#")
	pattern = sourceExtension.ReplaceAllString(pattern, "")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	return doublestar.MatchUnvalidated("**/"+strings.TrimPrefix(strings.ReplaceAll(pattern, ".", "/"), "/"), file)
}

var sourceExtension = regexp.MustCompile(`\.(java|class|kt|groovy|\*)$`)

// namePatterns turns Gradle's filters into regular expressions. One that names a class covers what is in it.
func namePatterns(filters []string) []string {
	var patterns []string
	for _, filter := range filters {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(filter), `\*`, ".*") + `([.$].*)?`
		if filter != "" && filter[0] >= 'A' && filter[0] <= 'Z' {
			pattern = `(.*\.)?` + pattern
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// settings is the driver's first request.
func (s *suite) settings(root string) map[string][]string {
	ownCode := func(entry string) bool {
		inside, ok := strings.CutPrefix(filepath.ToSlash(entry), filepath.ToSlash(root)+"/")
		return ok && (filepath.Ext(entry) != ".jar" || builtJar.MatchString(inside))
	}
	return map[string][]string{
		"framework": {s.Framework},
		"project":   slices.DeleteFunc(slices.Clone(s.ClassPath), func(entry string) bool { return !ownCode(entry) }),
		// Hits go to the one test that is running, and each run must have the same order.
		"parameter": append(slices.Clone(s.Parameters), "junit.jupiter.execution.parallel.enabled=false",
			"junit.vintage.execution.parallel.enabled=false", "junit.jupiter.execution.order.random.seed=1"),
		"includeName": namePatterns(s.IncludeNames), "excludeName": namePatterns(s.ExcludeNames),
		"includeTag": s.IncludeTags, "excludeTag": s.ExcludeTags,
		"includeEngine": s.IncludeEngines, "excludeEngine": s.ExcludeEngines,
	}
}

var builtJar = regexp.MustCompile(`(^|/)(build|target)/`)

// jvmOptions returns our defaults and then the project's options, which win.
func (s *suite) jvmOptions(tempDir, inherited string) []string {
	options := []string{quickStart, "-Djava.io.tmpdir=" + tempDir}
	own := slices.Concat(s.JVMArgs, splitArgLine(s.ArgLine))
	// Two collectors on one command line are an error.
	if !collectorOption.MatchString(strings.Join(own, " ") + " " + inherited) {
		options = append(options, "-XX:+UseSerialGC")
	}
	// Mockito and MockK would otherwise attach this agent from a second JVM, which is slow.
	if i := slices.IndexFunc(s.ClassPath, mockingAgent.MatchString); i >= 0 {
		options = append(options, "-javaagent:"+s.ClassPath[i])
	}
	options = append(options, own...)
	for _, property := range s.Properties {
		options = append(options, "-D"+property)
	}
	return options
}

var (
	mockingAgent    = regexp.MustCompile(`^[^=]*[/\\]byte-buddy-agent-[\d.]+jar$`)
	collectorOption = regexp.MustCompile(`-XX:\+Use\w+GC\b|(^|\s)@`)
	argument        = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	quoted          = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// splitArgLine splits as Surefire does: quotes group, and a backslash is an ordinary character.
func splitArgLine(line string) []string {
	arguments := argument.FindAllString(line, -1)
	for i, text := range arguments {
		arguments[i] = quoted.ReplaceAllString(text, "$1$2")
	}
	return arguments
}
