package node

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/runners/internal/host"
	"gutcheck/runners/internal/node/script"
)

var (
	buildName = regexp.MustCompile(`(?i)\b(build|compile|transpile|bundle)\b`)
	compilers = []string{"tsc", "tsgo", "babel", "swc", "esbuild", "tsup", "tsdown", "tshy", "unbuild", "rollup", "webpack", "microbundle"}
)

// buildSteps returns what a test script compiles before it starts the runner. Linters and the like are left out.
func (t *tool) buildSteps(scripts script.Package, names []string) []script.Command {
	var steps []script.Command
	for _, name := range names {
		for _, command := range scripts.Commands(name) {
			if command = canonical(command); command.Program == t.name && runsTests(command) {
				return steps
			}
			if at := slices.IndexFunc(command.Scripts, buildName.MatchString); at >= 0 {
				command = runScript(command.Scripts[at])
			} else if !compiles(command) {
				continue
			}
			if !slices.ContainsFunc(steps, func(step script.Command) bool {
				return step.Program == command.Program && slices.Equal(step.Args, command.Args)
			}) {
				steps = append(steps, command)
			}
		}
	}
	return steps
}

// runScript runs a script whole, since it may need more of the shell than is read here.
func runScript(name string) script.Command {
	return script.Command{Program: "npm", Args: []string{"run", name}, Dir: "."}
}

func compiles(command script.Command) bool {
	if slices.Contains(command.Args, "--noEmit") || command.Program == script.Delegated {
		return false
	}
	return slices.Contains(compilers, command.Program) || len(command.Args) > 0 && buildName.MatchString(command.Args[0])
}

// usesBuildOutput reports whether the runner's arguments or the tests name code that git does not hold.
func (s *suite) usesBuildOutput() bool {
	tree := s.workspace.Tree
	for _, arg := range s.args {
		if first, _, _ := strings.Cut(strings.TrimPrefix(arg, "./"), "/"); outputFolder.MatchString(first) && !isTracked(tree, path.Join(s.dir, first)) {
			return true
		}
	}
	ownName := readManifest(tree, s.dir).name
	for _, file := range tree.Under(s.dir) {
		if !looksLikeTest(file) {
			continue
		}
		for _, match := range namedPath.FindAllSubmatch(tree.Read(file), -1) {
			name := string(match[1]) + string(match[2])
			target := path.Join(path.Dir(file), name)
			if name == ownName || target == s.dir || (strings.HasPrefix(name, ".") || match[2] != nil) && !isTracked(tree, target) {
				return true
			}
		}
	}
	return false
}

var (
	outputFolder = regexp.MustCompile(`^\.?(dist|build|out|lib|tmp)\b`)
	// namedPath matches what is imported, and any path into a usual output folder, such as that of a program to start.
	namedPath = regexp.MustCompile(`(?:\bfrom\s*|\b(?:require|import)\s*\(?\s*)['"]([^'"\n]+)['"]|['"]((?:\.\.?/)*(?:dist|build)(?:/[^'"\n]*)?)['"]`)
)

// isTracked reports whether the tree has a folder or a source file that an import of target would find.
func isTracked(tree *source.Tree, target string) bool {
	for _, stem := range []string{target, strings.TrimSuffix(target, path.Ext(target))} {
		for extension := range strings.SplitSeq(",.js,.cjs,.mjs,.jsx,.ts,.cts,.mts,.tsx,.json", ",") {
			if tree.Has(stem + extension) {
				return true
			}
		}
	}
	return len(tree.Under(target)) > 0
}

// build makes the output that the project's tests import: that of its dependencies in the workspace, then its own.
func (s *session) build(ctx context.Context, dir string, scripts script.Package, names []string) (err error) {
	first := s.suites[0]
	before := prerequisites(first.workspace.Tree, dir, names)
	steps := first.tool.buildSteps(scripts, names)
	if slices.Contains(before, "build") && scripts.Scripts["build"] != "" {
		steps = append([]script.Command{runScript("build")}, steps...)
	}
	own := slices.DeleteFunc(slices.Clone(packageDirs(first.workspace.Tree)), func(other string) bool { return !source.Within(other, dir) || s.isNested(other) })
	s.built, s.buildComplaint, err = first.buildDependencies(ctx, own, slices.Contains(before, "^build") || slices.Contains(before, "build"))
	if err != nil || len(steps) == 0 || !slices.ContainsFunc(s.suites, (*suite).usesBuildOutput) {
		return err
	}
	complaint, err := first.build(ctx, dir, steps)
	s.built, s.buildComplaint = true, cmp.Or(s.buildComplaint, complaint)
	return err
}

// build runs the steps in the copy, and returns the first complaint. A step that fails stops nothing, since
// compilers write their output in spite of type errors.
func (s *suite) build(ctx context.Context, dir string, steps []script.Command) (complaint string, err error) {
	for _, step := range steps {
		args := append([]string{step.Program}, step.Args...)
		if _, err := exec.LookPath("npm"); err != nil && step.Program == "npm" && s.tool == bun {
			args[0] = s.module.program
		}
		exit, err := s.workspace.Launcher.Run(ctx, proc.Command{
			Args: args, Dir: s.abs(path.Join(dir, step.Dir)),
			Env: slices.Concat(s.environment(), []string{s.programsOf(dir)}, step.Env, []string{"npm_config_update_notifier=false"}),
		})
		if ctx.Err() != nil {
			return "", err
		}
		if err != nil {
			exit.Code, exit.Output = -1, err.Error()
		}
		if exit.Code != 0 && complaint == "" {
			complaint = fmt.Sprintf("\n\nBefore that, `%s` failed:\n%s", proc.Quote(args...), host.LastWords(exit.Output))
		}
	}
	return complaint, nil
}
