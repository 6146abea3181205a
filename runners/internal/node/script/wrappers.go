package script

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// call takes the wrappers off one command line.
func (s scope) call(words []string) []Command {
	if len(words) == 0 {
		return nil
	}
	program, args := programName(words[0]), words[1:]
	switch program {
	case "cross-env", "env":
		for len(args) > 0 && isAssignment(args[0]) {
			s, args = s.with(args[0]), args[1:]
		}
		return s.call(args)
	case "cross-env-shell":
		return s.shell(strings.Join(args, " "))
	case "sh", "bash":
		if len(args) >= 2 && args[0] == "-c" {
			return s.shell(args[1])
		}
	case "bun", "deno":
		return s.engine(program, args)
	case "npm", "pnpm", "yarn":
		return s.packageManager(program, args)
	case "vp":
		if len(args) > 0 && slices.Contains([]string{"run", "exec", "dlx"}, args[0]) {
			return s.packageManager(program, args)
		}
	case "turbo", "nx", "lerna", "wsrun":
		if program == "nx" && len(args) > 0 && args[0] == "exec" {
			return s.call(args[wrappedAt(args):])
		}
		return s.delegate(program, args)
	case "vpr":
		return s.packageManager(program, args)
	case "run-s", "run-p", "npm-run-all", "npm-run-all2":
		return s.runAll(args)
	case "concurrently":
		return s.concurrently(args)
	case "dotenv", "dotenvx", "env-cmd":
		return s.dotenv(args)
	case "nyc":
		return s.nyc(args)
	case "c8", "istanbul", "npx", "pnpx", "bunx", "vpx", "xvfb-run", "time", "timeout", "exec":
		return s.call(args[wrappedAt(args):])
	case "node", "tsx", "ts-node":
		return s.node(program, args)
	}
	return []Command{{Program: program, Args: args, Env: s.env, Dir: s.dir, Scripts: s.calling}}
}

var (
	assignment   = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	packageEntry = regexp.MustCompile(`node_modules/(?:\.bin/)?([^/]+)(?:/.*)?$`)
	// Options of wrappers are many and take values, so the wrapped command is found by its name.
	wrappable = []string{
		"node", "tsx", "ts-node", "borp", "vitest", "vp", "jest", "mocha", "ts-mocha", "ava", "jasmine", "bun", "deno", "turbo", "nx", "lerna",
		"npm", "pnpm", "yarn", "npx", "cross-env", "env", "c8", "nyc", "dotenv",
	}
)

func isAssignment(word string) bool { return assignment.MatchString(word) }

func programName(word string) string {
	word = filepath.ToSlash(word)
	if entry := packageEntry.FindStringSubmatch(word); entry != nil {
		word = entry[1]
	}
	name, _, _ := strings.Cut(path.Base(word), "@")
	return strings.TrimSuffix(strings.TrimPrefix(name, "_"), "-cli")
}

func wrappedAt(args []string) int {
	if at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(wrappable, programName(arg)) }); at >= 0 {
		return at
	}
	return len(args)
}

func (s scope) packageManager(manager string, args []string) []Command {
	if choosesPackages(manager, args) {
		return s.delegate(manager, args)
	}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if !slices.Contains([]string{"-s", "--silent", "--if-present"}, args[0]) {
			return nil // what it does is not known
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	switch args[0] {
	case "exec", "x", "dlx":
		return s.call(args[wrappedAt(args):])
	case "run", "run-script":
		return s.packageManager(manager, args[1:])
	}
	if _, isScript := s.Scripts[args[0]]; !isScript {
		return s.call(args)
	}
	own, passed := cut(args[1:], "--")
	if manager != "npm" {
		passed = slices.Concat(own, passed)
	}
	s.dir = "."
	return s.script(args[0], passed)
}

// engine gives a call of the test runner that bun or deno has built in, less the word "test", or follows their scripts.
func (s scope) engine(program string, args []string) []Command {
	args = Without(args, Options{"--bun": None, "-b": None})
	for _, dir := range Values(args, "--cwd") {
		s.dir, args = path.Join(s.dir, dir), Without(args, Options{"--cwd": One})
	}
	flags, operands := Split(args, Options{"--env-file": One, "--preload": One, "-r": One, "--config": One, "-c": One, "--filter": One, "-F": One})
	switch {
	case len(operands) == 0:
	case operands[0] == "test" && (program == "deno" || Values(flags, "--filter", "-F") == nil):
		at := slices.Index(args, "test")
		return []Command{{Program: program, Args: slices.Concat(args[:at], args[at+1:]), Env: s.env, Dir: s.dir, Scripts: s.calling}}
	case program == "bun":
		return s.packageManager(program, args)
	case operands[0] == "task":
		return s.packageManager(program, Without(args[slices.Index(args, "task")+1:], Options{"-q": None, "--quiet": None}))
	}
	return nil
}

func cut(args []string, separator string) (before, after []string) {
	if at := slices.Index(args, separator); at >= 0 {
		return args[:at], args[at+1:]
	}
	return args, nil
}

func (s scope) runAll(args []string) []Command {
	var commands []Command
	for _, arg := range args {
		pattern, _, _ := strings.Cut(arg, " ")
		for _, name := range s.Names(pattern) {
			commands = append(commands, s.script(name, nil)...)
		}
	}
	return commands
}

func (s scope) concurrently(args []string) []Command {
	var commands []Command
	for _, arg := range args {
		if manager, pattern, _ := strings.Cut(arg, ":"); slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "deno"}, manager) {
			commands = append(commands, s.runAll([]string{pattern})...)
		} else {
			commands = append(commands, s.shell(arg)...)
		}
	}
	return commands
}

func (s scope) dotenv(args []string) []Command {
	at := wrappedAt(args)
	files := Values(args[:at], "-e", "-f", "--file", "--env-file")
	if len(files) == 0 {
		files = []string{".env"}
	}
	for _, file := range slices.Backward(files) {
		values, _ := godotenv.Read(filepath.Join(s.Folder, s.dir, file)) // these tools pass over a missing file too
		for name, value := range values {
			s = s.with(name + "=" + value)
		}
	}
	return s.with(Values(args[:at], "-v")...).call(args[at:])
}

// nyc keeps the modules that nyc would load first, since projects register their compiler that way.
func (s scope) nyc(args []string) []Command {
	at := wrappedAt(args)
	commands := s.call(args[at:])
	for _, module := range slices.Concat(Values(args[:at], "--require", "-i"), s.nycRequires()) {
		for i := range commands {
			commands[i].NodeFlags = append(slices.Clip(commands[i].NodeFlags), "--require", module)
		}
	}
	return commands
}

func (s scope) node(program string, args []string) []Command {
	switch program {
	case "tsx":
		for _, config := range Values(args, "--tsconfig") {
			s = s.with("TSX_TSCONFIG_PATH=" + config)
		}
		args = append([]string{"--import", "tsx"}, Without(args, Options{"--tsconfig": One, "--no-cache": None, "watch": None})...)
	case "ts-node":
		args = append([]string{"--require", "ts-node/register"}, Without(args, Options{"-T": None, "--transpile-only": None})...)
	}
	for _, name := range Values(args, "--run") {
		_, passed := cut(args, "--")
		return s.script(name, passed)
	}
	flags, operands := SplitNode(args)
	if len(operands) == 0 || slices.Contains(flags, "--test") || !packageEntry.MatchString(operands[0]) {
		return []Command{{Program: "node", Args: args, Env: s.env, Dir: s.dir, Scripts: s.calling}}
	}
	at := slices.Index(args, operands[0])
	commands := s.call(args[at:])
	for i := range commands {
		commands[i].NodeFlags = slices.Concat(args[:at], commands[i].NodeFlags)
	}
	return commands
}
