package node

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
	"gutcheck/runners/internal/node/script"
)

var bun = &tool{
	name: "bun",
	ignored: script.Options{
		"--watch": flag, "--hot": flag, "--inspect*": flag, "--check": flag, "--aot": flag, "--todo": flag,
		"--coverage": flag, "--coverage-*": value, "--reporter*": value, "--dots": flag, "--only-failures": flag,
		"-u": flag, "--update-snapshots": flag, "--bail": flag, "--retry": value, "--rerun-each": value,
		"--concurrent": flag, "--max-concurrency": value, "--randomize": flag, "--seed": value,
		"--changed": flag, "--shard": value, "--timings": value, "--update-timings": flag, "--parallel-delay": value,
	},
	sign:    regexp.MustCompile(`['"]bun:test['"]`),
	engine:  &engine{install: "install it from https://bun.com", files: bunFiles, command: bunCommand, cover: bunCover, overrule: overruleByBun},
	planted: dialect{script: "bun test", header: "import { expect, test } from 'bun:test';", equal: "expect(%s).toBe(%s)", esm: true},
}

var (
	bunOptionsWithValue = script.Options{
		"--timeout": value, "-t": value, "--test-name-pattern": value, "--grep": value, "--path-ignore-patterns": value,
		"-r": value, "--preload": value, "--require": value, "--import": value, "-c": value, "--config": value, "--env-file": value,
		"--environment": value, "--globals": value, "--conditions": value, "--tsconfig-override": value, "--main-fields": value,
		"-d": value, "--define": value, "-l": value, "--loader": value, "--drop": value, "--feature": value, "--jsx-*": value,
	}
	bunTestName = regexp.MustCompile(`(?i)[._](test|spec)\.([cm]?[jt]s|[jt]sx)$`)
)

// bunfig is the project's bunfig.toml, whole, and test its table of that name.
type bunfig struct{ whole, test map[string]any }

func (s *suite) bunfig() (bunfig, error) {
	name := cmp.Or(append(script.Values(s.args, "-c", "--config"), "bunfig.toml")...)
	content, _ := os.ReadFile(s.abs(path.Join(s.dir, name))) // with none, bun has its defaults
	read := bunfig{whole: map[string]any{}}
	err := toml.Unmarshal(bytes.TrimPrefix(content, byteOrderMark), &read.whole)
	if err != nil {
		err = fmt.Errorf("%s is not valid TOML; correct it: %w", path.Join(s.dir, name), err)
	}
	if read.test, _ = read.whole["test"].(map[string]any); read.test == nil {
		read.test = map[string]any{}
	}
	return read, err
}

// bunFiles takes an operand for a path if it starts as one does, and else for a part of the names to run.
func bunFiles(s *suite) []string {
	settings, _ := s.bunfig() // the first run reports it
	_, operands := script.Split(s.args, bunOptionsWithValue)
	ignored := script.Values(s.args, "--path-ignore-patterns")
	if ignored == nil {
		ignored = words(settings.test["pathIgnorePatterns"])
	}
	isTest := func(local string) bool { return bunTestName.MatchString(local) && !matchesOrIsBelow(ignored, local) }
	isPath := func(operand string) bool {
		return strings.HasPrefix(operand, "./") || strings.HasPrefix(operand, "../")
	}
	if !slices.ContainsFunc(operands, isPath) {
		return s.filesBelow(path.Join(s.dir, cmp.Or(words(settings.test["root"])...)), func(local string) bool {
			return isTest(local) && (operands == nil || slices.ContainsFunc(operands, func(part string) bool { return strings.Contains(local, part) }))
		})
	}
	var files []string
	for _, operand := range operands {
		files = append(files, s.filesBelow(path.Join(s.dir, operand), func(local string) bool { return local == path.Clean(operand) || isTest(local) })...)
	}
	return files
}

func matchesOrIsBelow(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(path.Join(pattern, "**"), file) })
}

// isolatesFiles reports whether the project has bun give each file globals of its own.
func (s *suite) isolatesFiles() bool {
	settings, _ := s.bunfig() // the first run reports it
	isolates := func(arg string) bool {
		return strings.HasPrefix(arg, "--isolate") || strings.HasPrefix(arg, "--parallel")
	}
	return slices.ContainsFunc(s.args, isolates) || cmp.Or[any](settings.test["isolate"], settings.test["parallel"], false) != false
}

// bunArguments starts `bun test` with a bunfig.toml that lacks the settings which a probe must not have.
func (s *suite) bunArguments(firstPreloads ...string) ([]string, error) {
	settings, err := s.bunfig()
	if err != nil {
		return nil, err
	}
	for name := range settings.test {
		if strings.HasPrefix(name, "coverage") || slices.Contains(bunSettingsLeftOut, name) {
			delete(settings.test, name)
		}
	}
	settings.test["preload"] = append(firstPreloads, words(settings.test["preload"])...)
	settings.whole["test"] = settings.test
	content, err := toml.Marshal(settings.whole)
	if err != nil {
		return nil, fmt.Errorf("write bun's settings: %w", err)
	}
	file, err := s.writeOnce(fmt.Sprintf("bunfig-%.4x.toml", sha256.Sum256(content)), content)
	flags, _ := script.Split(script.Without(s.args, script.Options{"-c": value, "--config": value, "--isolate": flag, "--parallel": flag}), bunOptionsWithValue)
	return slices.Concat([]string{s.module.program, "test", "--config=" + file}, flags), err
}

var bunSettingsLeftOut = strings.Fields("root pathIgnorePatterns reporter onlyFailures bail retry rerunEach randomize seed concurrentTestGlob isolate parallel")

func bunCommand(s *suite, work job) (proc.Command, error) {
	args, err := s.bunArguments(s.shim("bun.cjs"))
	for i := 0; i <= len(work.Files) && err == nil; i++ {
		var divider string
		divider, err = s.writeOnce(fmt.Sprintf("divider-%d.test.cjs", i), []byte("require('./bun.cjs').nextFile();\n"))
		if args = append(args, divider); i < len(work.Files) {
			args = append(args, s.abs(work.Files[i]))
		}
	}
	// Bun.spawn gives a child the variables that bun was started with, which name no test.
	return proc.Command{Args: args, Env: []string{"CI=true", "GUTCHECK_CI=" + variable(s.workspace, s.env, "CI"), "GUTCHECK_INHERIT=1"}}, err
}

func bunCover(s *suite, folder string) (proc.Command, error) {
	args, err := s.bunArguments()
	args = append(args, "--coverage", "--coverage-reporter=lcov", "--coverage-dir="+folder)
	if s.isolatesFiles() {
		args = append(args, "--isolate")
	}
	for _, file := range bunFiles(s) {
		args = append(args, s.abs(file))
	}
	return proc.Command{Args: args}, err
}

var (
	bunVerdict  = regexp.MustCompile(`^(\((pass|fail|skip|todo)\)|[✓✗»✎]) `)
	bunTimeOut  = regexp.MustCompile(`(?m)^(error: Test .* timed out after| *\^ .* timed out)`)
	bunError    = regexp.MustCompile(`(?ms)^(?:error: |(\w*Error: ))(.*?)(?:^ +at |^-----|\z)`)
	bunAsserted = regexp.MustCompile(`^(AssertionError|expect\(|Expected)`)
)

// overruleByBun adds what only bun sees: an error thrown in a callback, too few assertions, a file that did not load.
func overruleByBun(next *host.Event) {
	printed := host.Plain(next.Printed)
	errorIn := func(text string) string {
		all := bunError.FindAllStringSubmatch(text, -1)
		if all == nil {
			return host.LastWords(text)
		}
		return all[len(all)-1][1] + all[len(all)-1][2]
	}
	if next.Type == "aborted" {
		if _, report, found := strings.Cut(printed, "# Unhandled error between tests\n"); found {
			next.Message = errorIn(report)
		} else {
			next.Type = "alive"
		}
	}
	if next.Type != "end" {
		return
	}
	before, verdict := lastLineWith(printed, bunVerdict.MatchString)
	switch mark, _, _ := strings.Cut(verdict, " "); {
	case mark == "(skip)" || mark == "»":
		next.Status, next.Message = trial.Skipped, ""
	case mark != "(fail)" && mark != "✗", next.Message != "":
	case bunTimeOut.MatchString(printed):
		next.Status = trial.TimedOut
	default:
		if next.Status, next.Message = trial.Crashed, errorIn(before); bunAsserted.MatchString(next.Message) {
			next.Status = trial.Failed
		}
	}
}
