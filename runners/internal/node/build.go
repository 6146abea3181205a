package node

import (
	"context"
	"fmt"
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
				// A build script runs whole, through npm, since it may need more of the shell than is read here.
				command = script.Command{Program: "npm", Args: []string{"run", command.Scripts[at]}, Dir: "."}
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

func compiles(command script.Command) bool {
	if slices.Contains(command.Args, "--noEmit") {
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

// build runs the steps in the copy, and returns the first complaint. A step that fails stops nothing, since
// compilers write their output in spite of type errors.
func (s *suite) build(ctx context.Context, dir string, steps []script.Command) (complaint string, err error) {
	for _, step := range steps {
		args := append([]string{step.Program}, step.Args...)
		exit, err := s.workspace.Launcher.Run(ctx, proc.Command{
			Args: args, Dir: s.abs(path.Join(dir, step.Dir)),
			Env: slices.Concat(s.environment(), step.Env, []string{"npm_config_update_notifier=false"}),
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
