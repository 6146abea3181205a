package node

import (
	"regexp"
	"slices"

	"gutcheck/runners/internal/node/script"
)

// commands returns the scripts' calls of this runner, less the options that a probe must not have.
func (t *tool) commands(scripts script.Package, names []string) []script.Command {
	var found []script.Command
	for _, name := range names {
		for _, command := range scripts.Commands(name) {
			command = canonical(command)
			if command.Program != t.name || !runsTests(command) {
				continue
			}
			command.Args = script.Without(command.Args, t.ignored)
			command.NodeFlags = script.Without(command.NodeFlags, script.Options{"--inspect*": flag})
			if !slices.ContainsFunc(found, func(earlier script.Command) bool { return sameFiles(earlier, command) }) {
				found = append(found, command)
			}
		}
	}
	return found
}

// sameFiles reports whether two calls differ at most in the environment that they give the same tests.
func sameFiles(a, b script.Command) bool {
	environment := script.Options{"--env": value, "--environment": value, "--testEnvironment": value}
	return a.Dir == b.Dir && slices.Equal(script.Without(a.Args, environment), script.Without(b.Args, environment))
}

func runsTests(command script.Command) bool {
	if command.Program != nodeTest.name {
		return !slices.ContainsFunc(command.Args, func(arg string) bool {
			return slices.Contains([]string{"bench", "typecheck", "--typecheck.only", "--clearCache", "--listTests", "reset-cache", "--no-run"}, arg)
		})
	}
	flags, operands := script.SplitNode(command.Args)
	return slices.Contains(flags, "--test") || len(operands) > 0 && looksLikeTest(operands[0]) && !launcher.MatchString(operands[0])
}

// launcher matches a script that starts the real runner, such as scripts/test.js.
var launcher = regexp.MustCompile(`(^|/)(scripts?|bin|tools)/[^/]*$|\brun(ner)?\b[^/]*$`)

// canonical rewrites a call of a runner's front end as a call of the runner.
func canonical(command script.Command) script.Command {
	switch command.Program {
	case "vp":
		if len(command.Args) > 0 && command.Args[0] == "test" {
			command.Program, command.Args = vitest.name, command.Args[1:]
		}
	case "borp":
		command.Program, command.Args = nodeTest.name, borpAsNode(command.Args)
	case "ts-mocha":
		command.Env = slices.Concat(command.Env, []string{"TS_NODE_TRANSPILE_ONLY=true"})
		for _, config := range script.Values(command.Args, "-p", "--project") {
			command.Env = append(command.Env, "TS_NODE_PROJECT="+config, "_TS_PROJECT_PATH__="+config)
		}
		own := script.Options{"-p": value, "--project": value, "--type-check": flag, "--paths": flag}
		command.Program, command.Args = mocha.name, append([]string{"--require", "ts-mocha"}, script.Without(command.Args, own)...)
	}
	return command
}

func borpAsNode(args []string) []string {
	patterns := script.Without(args, script.Options{
		"-*": flag, "-c": value, "--concurrency": value, "-t": value, "--timeout": value, "-r": value, "--reporter": value,
		"-X": value, "--coverage-exclude": value, "-i": value, "--ignore": value, "-p": value, "--pattern": value, "-P": value,
		"--post-compile": value, "--lines": value, "--branches": value, "--functions": value, "--statements": value,
	})
	if patterns = append(patterns, script.Values(args, "-p", "--pattern")...); len(patterns) == 0 {
		patterns = []string{"**/*.test.{js,mjs,cjs,ts,mts,cts}"}
	}
	flags := []string{"--test"}
	if slices.Contains(args, "--expose-gc") {
		flags = append(flags, "--expose-gc")
	}
	for _, count := range script.Values(args, "-c", "--concurrency") {
		flags = append(flags, "--test-concurrency="+count)
	}
	for _, pattern := range script.Values(args, "-i", "--ignore") {
		patterns = append(patterns, "!"+pattern)
	}
	return append(flags, patterns...)
}
