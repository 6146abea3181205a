package node

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/link"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
	"gutcheck/runners/internal/node/script"
)

var deno = &tool{
	name: "deno",
	ignored: script.Options{
		"--watch*": flag, "--no-clear-screen": flag, "--inspect*": flag, "--check": flag, "--no-check": flag, "--doc": flag,
		"--coverage": flag, "--coverage-threshold": value, "--coverage-raw-data-only": flag, "--clean": flag,
		"--reporter": value, "--junit-path": value, "--fail-fast": flag, "--shuffle": flag, "--parallel": flag, "-q": flag, "--quiet": flag,
		"-u": flag, "--update-snapshots": flag, "--update": flag, "--retry": value, "--repeats": value,
		"--shard": value, "--changed": flag, "--related": value, "-r": flag, "--reload": flag,
	},
	sign:   regexp.MustCompile(`\bDeno\.test\b|['"][^'"\n]*\bstd[@/][^'"\n]*testing\b`),
	engine: &engine{install: "install Deno 2.5 or later from https://deno.com", files: denoFiles, command: denoCommand, cover: denoCover, overrule: overruleByDeno},
	planted: dialect{
		script: "deno test", header: "import assert from 'node:assert/strict';", declare: "Deno.test", equal: "assert.equal(%s, %s)", esm: true,
	},
}

var (
	denoOptionsWithValue = script.Options{
		"--filter": value, "-c": value, "--config": value, "--import-map": value, "--ext": value, "--lock": value, "--cert": value,
		"--location": value, "--seed": value, "--preload": value, "--import": value, "--require": value, "--conditions": value,
		"--node-modules-linker": value, "--min-dep-age": value, "-L": value, "--log-level": value,
	}
	denoTestName = regexp.MustCompile(`(^|/)(__tests__/.*|([^/]*[._])?test)\.([cm]?[jt]s|[jt]sx)$`)
)

// denoConfig is what matters here of a deno.json.
type denoConfig struct {
	dir            string
	Tasks          map[string]any
	Exclude        []string
	NodeModulesDir any
	Permissions    map[string]map[string]any
	Test           struct {
		Include, Exclude []string
		// Permissions is a set of them, or the name of one.
		Permissions any
	}
}

var denoConfigNames = []string{"deno.json", "deno.jsonc"}

func readDenoConfig(tree *source.Tree, dir string, names ...string) (config denoConfig, found bool) {
	for _, name := range slices.Concat(names, denoConfigNames) {
		if name = path.Join(dir, name); tree.Has(name) {
			config.dir = path.Dir(name)
			readJSON(tree.Read(name), &config)
			return config, true
		}
	}
	return config, false
}

// denoTasks writes each task as a script, after those that it depends on.
func denoTasks(tree *source.Tree, dir string) map[string]string {
	scripts := map[string]string{}
	config, _ := readDenoConfig(tree, dir)
	for name, task := range config.Tasks {
		var steps []string
		if detailed := table(task); detailed != nil {
			for _, earlier := range words(detailed["dependencies"]) {
				steps = append(steps, proc.Quote("deno", "task", earlier))
			}
			task = detailed["command"]
		}
		scripts[name] = strings.Join(append(steps, words(task)...), " && ")
	}
	return scripts
}

// denoConfigs lists the files that apply, nearest first.
func (s *suite) denoConfigs() (configs []denoConfig) {
	names := script.Values(s.args, "-c", "--config")
	for dir := s.dir; !slices.Contains(s.args, "--no-config"); dir, names = path.Dir(dir), nil {
		if config, found := readDenoConfig(s.workspace.Tree, dir, names...); found {
			configs = append(configs, config)
		}
		if dir == "." {
			break
		}
	}
	return configs
}

// splitDeno also gives what stands after "--", which is for the tests.
func (s *suite) splitDeno() (flags, operands, passed []string) {
	own := s.args
	if at := slices.Index(own, "--"); at >= 0 {
		own, passed = own[:at], own[at:]
	}
	flags, operands = script.Split(own, denoOptionsWithValue)
	return flags, operands, passed
}

func denoFiles(s *suite) []string {
	flags, operands, _ := s.splitDeno()
	from := func(dir string, names []string) (joined []string) {
		for _, name := range names {
			joined = append(joined, path.Join(dir, name))
		}
		return joined
	}
	included, excluded := from(s.dir, operands), from(s.dir, strings.FieldsFunc(strings.Join(script.Values(flags, "--ignore"), ","), isComma))
	for i, config := range s.denoConfigs() {
		if i == 0 && included == nil {
			included = from(config.dir, config.Test.Include)
		}
		excluded = append(excluded, from(config.dir, slices.Concat(config.Exclude, config.Test.Exclude))...)
	}
	if included == nil {
		included = []string{s.dir}
	}
	var files []string
	for _, pattern := range included {
		if info, err := os.Stat(s.abs(pattern)); err == nil && info.IsDir() {
			files = append(files, s.filesBelow(pattern, denoTestName.MatchString)...)
		} else {
			files = append(files, s.expand(s.abs(pattern))...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return matchesOrIsBelow(excluded, file) || !s.workspace.Tree.Has(file) })
}

func isComma(r rune) bool { return r == ',' }

// denoCommandWith starts `deno test` with flags like the project's. Type errors say nothing of a test.
func (s *suite) denoCommandWith(flags, files []string) (proc.Command, error) {
	_, _, passed := s.splitDeno()
	args := slices.Concat([]string{s.module.program, "test", "--no-check", "--no-prompt"}, script.Without(flags, script.Options{"--no-prompt": flag}))
	// Left to manage a node_modules, Deno would write through the copy's links.
	if _, err := os.Stat(s.abs("node_modules/.deno")); err == nil && script.Values(flags, "--node-modules-dir") == nil {
		args = append(args, "--node-modules-dir=manual")
	}
	for _, file := range files {
		args = append(args, s.local(file))
	}
	cache, err := s.denoCache()
	return proc.Command{Args: append(args, passed...), Env: []string{"DENO_DIR=" + cache, "DENO_NO_UPDATE_CHECK=1"}}, err
}

// denoCache has the user's downloads, as links, and keeps to itself what Deno compiles.
func (s *suite) denoCache() (string, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	caches, _ := os.UserCacheDir() // with none, there are no downloads
	theirs, own := cmp.Or(s.workspace.Launcher.Getenv("DENO_DIR"), filepath.Join(caches, "deno")), filepath.Join(s.workspace.Cache, "deno")
	err := os.MkdirAll(own, 0o700)
	for _, name := range []string{"remote", "npm", "registries"} {
		target, here := filepath.Join(theirs, name), filepath.Join(own, name)
		if _, missing := os.Stat(target); err == nil && missing == nil && !link.Leads(here, target) {
			_ = os.RemoveAll(here) // if it stays, the link fails
			err = link.Make(target, here, target)
		}
	}
	if err != nil {
		return "", fmt.Errorf("make a cache for deno: %w", err)
	}
	return own, nil
}

func denoCommand(s *suite, work job) (proc.Command, error) {
	// Deno takes a preload for an ES module.
	preload, err := s.writeOnce("deno.mjs", []byte("import './deno.cjs';\n"))
	if err != nil {
		return proc.Command{}, err
	}
	flags, _, _ := s.splitDeno()
	return s.denoCommandWith(append([]string{"--preload", preload}, s.withGrants(flags)...), work.Files)
}

func denoCover(s *suite, folder string) (proc.Command, error) {
	flags, _, _ := s.splitDeno()
	return s.denoCommandWith(append(flags, "--coverage="+folder), denoFiles(s))
}

var denoVerdict = regexp.MustCompile(` \.\.\. (ok|FAILED|cancelled)\b`)

// overruleByDeno adds what only Deno's sanitizers see.
func overruleByDeno(next *host.Event) {
	if _, verdict := lastLineWith(host.Plain(next.Printed), denoVerdict.MatchString); next.Status == trial.Passed && strings.Contains(verdict, " ... FAILED") {
		next.Status, next.Message = trial.Crashed, "Deno failed the test: it left a timer, an operation, a resource or a step unfinished"
	}
}
