package jvm

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/installed"
)

var languages = []string{"java", "kotlin"}

// tool is a build tool, which a project may pin with a wrapper.
type tool struct {
	name, program string
	// wrapper is the script, and wrapperFolder holds the rest of it.
	wrapper, wrapperFolder string
	// home is the folder in the user's home that it writes to.
	home string
}

// command returns the arguments that start the tool in an absolute folder.
func (t tool) command(dir string) []string {
	if runtime.GOOS == "windows" {
		for _, extension := range []string{".cmd", ".bat"} {
			if script := filepath.Join(dir, t.wrapper+extension); exists(script) {
				return []string{script}
			}
		}
	}
	script, err := os.Stat(filepath.Join(dir, t.wrapper))
	switch {
	case err != nil || !exists(filepath.Join(dir, t.wrapperFolder)):
		return []string{t.program}
	case script.Mode()&0o100 == 0:
		return []string{"sh", "./" + t.wrapper}
	}
	return []string{"./" + t.wrapper}
}

// locate returns the version of the tool and the JDK, and the files of the project's wrapper if it has one.
func (t tool) locate(tree *source.Tree, dir string) (trial.Installation, error) {
	java, err := exec.LookPath(filepath.Join(os.Getenv("JAVA_HOME"), "bin", "java"))
	if os.Getenv("JAVA_HOME") == "" {
		java, err = exec.LookPath("java")
	}
	if err != nil {
		return trial.Installation{}, fmt.Errorf("%s needs Java, which was not found: install a JDK, and put it on PATH or set JAVA_HOME", t.name)
	}
	found := trial.Installation{Version: installed.Stamp(java), Planted: map[string][]byte{}}
	if t.command(tree.Abs(dir))[0] == t.program {
		program, err := exec.LookPath(t.program)
		if err != nil {
			return found, fmt.Errorf("%s is not on PATH and %s has no %s: install %s, or add its wrapper to the project", t.program, dir, t.wrapper, t.name)
		}
		found.Version += " " + installed.Stamp(program)
		return found, nil
	}
	names := []string{t.wrapper, t.wrapper + ".cmd", t.wrapper + ".bat"}
	entries, _ := os.ReadDir(filepath.Join(tree.Abs(dir), t.wrapperFolder))
	for _, entry := range entries {
		names = append(names, t.wrapperFolder+"/"+entry.Name())
	}
	for _, name := range names {
		if content := tree.Read(dir + "/" + name); content != nil {
			found.Planted[name] = content
			found.Version += string(distribution.Find(content))
		}
	}
	return found, nil
}

var distribution = regexp.MustCompile(`(?m)^distributionUrl=\S+`)

// build runs the tool, which writes its suites into a folder, and opens a session on them.
func (t tool) build(ctx context.Context, workspace trial.Workspace, command proc.Command, suitesFolder string) (trial.Session, error) {
	exit, err := workspace.Launcher.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	if exit.Code != 0 {
		output := strings.TrimSpace(buildClutter.ReplaceAllString(exit.Output, ""))
		if places := compileErrors(output, workspace.Root); len(places) > 0 {
			return nil, &trial.BuildError{Output: output, Places: places}
		}
		return nil, fmt.Errorf("%s could not build the project (see that its own build works):\n%s", t.name, output)
	}
	suites, err := readSuites(suitesFolder)
	if err != nil {
		return nil, err
	}
	return newSession(workspace, suites)
}

func newSuitesFolder(workspace trial.Workspace) (string, error) {
	return os.MkdirTemp(workspace.State, "suites-")
}

// toolOptions is the variable that gives every JVM of a build a temporary folder that it may write to, and a quick start.
func toolOptions(launcher *proc.Launcher, temp string) string {
	// Without the optimising compiler, the JVM's default room for code is too small for Kotlin's compiler.
	return fmt.Sprintf(`JAVA_TOOL_OPTIONS=%s -XX:ReservedCodeCacheSize=240m "-Djava.io.tmpdir=%s" %s`,
		quickStart, temp, launcher.Getenv("JAVA_TOOL_OPTIONS"))
}

var (
	buildClutter = regexp.MustCompile(`(?m)^Picked up JAVA_TOOL_OPTIONS.*\n|\x1b\[[0-9;]*m|\r`)
	// errorLines match a file, a line and perhaps a column: javac's errors under Maven, Kotlin's, and javac's own.
	errorLines = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^\[ERROR\] (.+?\.java):\[(\d+),?(\d*)\]`),
		regexp.MustCompile(`(?m)^(?:\[ERROR\]|e:) (.+?\.kt): ?\(?(\d+)[:,] ?(\d+)`),
		regexp.MustCompile(`(?m)^(\S.*?\.java):(\d+): error: .*(?:\n.*\n( *\^))?`),
	}
)

// compileErrors finds the places that compilers complain of.
func compileErrors(output, root string) []trial.Place {
	var places []trial.Place
	for kind, pattern := range errorLines {
		for _, match := range pattern.FindAllStringSubmatch(output, -1) {
			file := match[1]
			if address, err := url.Parse(file); err == nil && address.Scheme == "file" {
				file = address.Path
			}
			relative, err := filepath.Rel(root, file)
			if err != nil {
				continue
			}
			line, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			place := trial.Place{File: filepath.ToSlash(relative), Line: line}
			place.Column = byteColumn(file, line, cmp.Or(column, len(match[3])), kind == 0)
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// byteColumn converts a column in characters, in which a tab may reach to the next multiple of 8. It gives 0 if unknown.
func byteColumn(file string, line, column int, wideTabs bool) int {
	content, _ := os.ReadFile(file)
	lines := strings.Split(string(content), "\n")
	if line < 1 || line > len(lines) || column == 0 {
		return 0
	}
	width := 0
	for offset, character := range lines[line-1] {
		if width++; character == '\t' && wideTabs {
			width = (width + 7) / 8 * 8
		}
		if width >= column {
			return offset + 1
		}
	}
	return 0
}
