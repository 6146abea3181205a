package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
)

const (
	// unknown stands for the output of a program. What holds it is left out.
	unknown = "GUTCHECK_UNKNOWN"
	// These end a script that loops, or that calls itself.
	mostCalls, deepest, longest = 2000, 8, 2 * time.Second
	largestScript               = 1 << 20
)

// notPassedOn are the variables that are the shell's own, or that gutcheck must set.
var notPassedOn = []string{"PWD", "OLDPWD", "PATH", "HOME", "TMPDIR", "TMP", "TEMP", "VIRTUAL_ENV", "SHLVL", "_"}

// reading is the work on one script.
type reading struct {
	ctx   context.Context
	tree  *source.Tree
	base  []string
	calls atomic.Int32

	mutex sync.Mutex
	found []Command
}

// shell interprets scripts, with every program taken to succeed.
type shell struct {
	*reading
	dir   string // absolute
	env   []string
	depth int
}

func commandsOf(tree *source.Tree, folder string, env []string, start func(shell)) []Command {
	ctx, cancel := context.WithTimeout(context.Background(), longest)
	defer cancel()
	r := &reading{ctx: ctx, tree: tree, base: env}
	start(shell{reading: r, dir: tree.Abs(folder), env: env})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.found)
}

func (s shell) with(entries ...string) shell {
	s.env = slices.Concat(s.env, entries)
	return s
}

func (s shell) in(dir string) shell {
	s.dir = s.abs(dir)
	return s
}

func (s shell) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(s.dir, name)
}

// read returns the text of a plain file, or "".
func (s shell) read(name string) string {
	if info, err := os.Stat(s.abs(name)); err != nil || !info.Mode().IsRegular() || info.Size() > largestScript {
		return ""
	}
	content, _ := os.ReadFile(s.abs(name))
	return strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
}

func (s shell) file(name string, args []string) {
	s.interpret(s.read(name), s.abs(name), args, io.Discard)
}

func (s shell) line(text string) { s.interpret(text, "sh", nil, io.Discard) }

func (s shell) interpret(text, name string, args []string, output io.Writer) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(text), name)
	if s.depth++; err != nil || s.depth > deepest {
		return
	}
	runner, err := interp.New(interp.Dir(s.dir), interp.Env(expand.ListEnviron(s.env...)), interp.StdIO(nil, output, nil),
		interp.Params(append([]string{"--"}, args...)...), interp.CallHandler(s.count), interp.OpenHandler(s.open),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.pretend }),
		interp.ProcSubstHandler(func(context.Context, syntax.ProcOperator) (*interp.ProcSubstFile, error) {
			return nil, errors.ErrUnsupported
		}))
	if err == nil {
		_ = runner.Run(s.ctx, parsed) // what it started before it failed still counts
	}
}

func (s shell) count(_ context.Context, args []string) ([]string, error) {
	if s.calls.Add(1) > mostCalls {
		return nil, errors.ErrUnsupported
	}
	if len(args) == 2 && path.Base(args[1]) == "activate" {
		return []string{"true"}, nil
	}
	return args, nil
}

type readOnly struct{ io.Reader }

func (readOnly) Write(data []byte) (int, error) { return len(data), nil }
func (readOnly) Close() error                   { return nil }

func (s shell) open(ctx context.Context, name string, _ int, _ os.FileMode) (io.ReadWriteCloser, error) {
	return readOnly{strings.NewReader(s.in(interp.HandlerCtx(ctx).Dir).read(name))}, nil
}

// pretend takes the place of every program. It knows those by which scripts find their own folder.
func (s shell) pretend(ctx context.Context, args []string) error {
	now := interp.HandlerCtx(ctx)
	s.dir, s.env = now.Dir, nil
	now.Env.Each(func(name string, _ expand.Variable) bool {
		if variable := now.Env.Get(name); variable.Exported && variable.IsSet() {
			s.env = append(s.env, name+"="+variable.String())
		}
		return true
	})
	output := unknown
	switch last := args[len(args)-1]; args[0] {
	case "dirname":
		output = filepath.Dir(last)
	case "realpath", "readlink":
		output = s.abs(last)
	case "git":
		if last == "--show-toplevel" {
			output = s.tree.Root
		}
	default:
		s.call(args)
	}
	_, _ = fmt.Fprintln(now.Stdout, output)
	return nil
}

// record notes the start of a runner.
func (s shell) record(runner string, args, pythonFlags []string) {
	dir, err := filepath.Rel(s.tree.Root, s.dir)
	if err != nil || !filepath.IsLocal(dir) {
		return
	}
	command := Command{Runner: runner, PythonFlags: pythonFlags, Dir: filepath.ToSlash(dir), root: s.tree.Root}
	for i, arg := range args {
		isUnknownValue := i+1 < len(args) && strings.HasPrefix(arg, "-") && strings.Contains(args[i+1], unknown)
		if !isUnknownValue && !strings.Contains(arg, unknown) && arg != "" {
			command.Args = append(command.Args, arg)
		}
	}
	command.Env = list.Filter(list.Distinct(s.env), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		_, isUsers := s.tree.Env[name]
		return value == lookUp(s.env, name) && !slices.Contains(s.base, entry) && !isUsers && !slices.Contains(notPassedOn, name) &&
			!strings.Contains(entry, unknown)
	})
	slices.Sort(command.Env)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.found = append(s.found, command)
}
