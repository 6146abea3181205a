package script

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

var (
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	pythonName = regexp.MustCompile(`^(python|pypy)[\d.]*(\.exe)?$|^py$`)
	// Options of wrappers are many and take values, so the wrapped command is found by its name.
	wrapped = regexp.MustCompile(`^(pytest|py\.test|django-admin|coverage|make|bash|sh|env|dotenv|.*\.py|.*\.sh)$`)
	// namingOptions take a value that may look like a command.
	namingOptions = []string{"--with", "--group", "--extra", "--package", "--python", "-p", "--source", "--omit", "--include", "-e", "-n"}
)

// call takes the wrappers off one command line.
func (s shell) call(words []string) {
	if len(words) == 0 {
		return
	}
	switch program, args := path.Base(words[0]), words[1:]; {
	case pythonName.MatchString(program):
		s.python(args)
	case program == "pytest" || program == "py.test":
		s.record("pytest", args, nil)
	case program == "django-admin":
		s.module("django", args, nil)
	case strings.HasSuffix(program, ".py"):
		s.python(words)
	case program == "coverage":
		s.module(program, args, nil)
	case program == "make" || program == "gmake":
		s.make(args)
	case program == "just" && len(args) > 0:
		s.just(args[0])
	case program == "sh" || program == "bash":
		s.subshell(args)
	case slices.Contains([]string{"uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pixi", "conda", "dotenv"}, program):
		if slices.Contains(args, "run") {
			s.unwrap(program, args)
		}
	case slices.Contains([]string{"env", "time", "timeout", "nice", "xvfb-run"}, program):
		s.unwrap(program, args)
	case strings.Contains(words[0], "/") && strings.HasPrefix(s.abs(words[0]), s.tree.Root):
		s.file(words[0], args)
	}
}

func (s shell) subshell(args []string) {
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	switch {
	case at > 0 && strings.HasSuffix(args[at-1], "c"):
		s.line(args[at])
	case at >= 0:
		s.file(args[at], args[at+1:])
	}
}

func (s shell) unwrap(wrapper string, args []string) {
	if wrapper == "pipenv" || wrapper == "dotenv" && !slices.Contains(args, "-f") && !slices.Contains(args, "--file") {
		s = s.withFile(".env")
	}
	for i := 0; i < len(args); i++ {
		option, value, joined := strings.Cut(args[i], "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch name := path.Base(args[i]); {
		case wrapper == "env" && assignment.MatchString(args[i]):
			s = s.with(args[i])
			continue
		case option == "--env-file" || wrapper == "dotenv" && (option == "-f" || option == "--file"):
			s = s.withFile(value)
		case option == "--directory":
			s = s.in(value)
		case slices.Contains(namingOptions, option):
		case option == "-m":
			s.python(args[i:])
			return
		case !joined && (pythonName.MatchString(name) || wrapped.MatchString(name) || wrapper == "env" && !strings.HasPrefix(name, "-")):
			s.call(args[i:])
			return
		default:
			continue
		}
		if !joined {
			i++
		}
	}
}

// withFile adds the variables of a .env file that are not set yet.
func (s shell) withFile(name string) shell {
	values, _ := godotenv.Unmarshal(s.read(name)) // its own tool explains a broken one
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if lookUp(s.env, name) == "" {
			s = s.with(name + "=" + values[name])
		}
	}
	return s
}

func (s shell) python(args []string) {
	var flags []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-c":
			return
		case arg == "-m" && i+1 < len(args):
			s.module(args[i+1], args[i+2:], flags)
			return
		case (arg == "-W" || arg == "-X") && i+1 < len(args):
			flags, i = append(flags, arg+args[i+1]), i+1
		case strings.HasPrefix(arg, "-W") || strings.HasPrefix(arg, "-X"):
			flags = append(flags, arg)
		case strings.HasPrefix(arg, "-"):
		default:
			runsTests := slices.Contains(args[i+1:], "test") || strings.Contains(path.Base(arg), "test")
			if runsTests && StartsDjango([]byte(s.read(arg))) {
				s.record("django", args[i:], flags)
			}
			return
		}
	}
}

func (s shell) module(name string, args, flags []string) {
	switch {
	case name == "pytest" || name == "unittest":
		s.record(name, args, flags)
	case name == "django" && len(args) > 0 && args[0] == "test":
		s.record(name, append([]string{name}, args...), flags)
	case name == "coverage" && len(args) > 0 && args[0] == "run":
		s.unwrap(name, args[1:])
	}
}
