// Package trial is the vocabulary between the test runners and the probe. Runners report facts, never verdicts.
// Paths are relative to the repository root, with forward slashes, unless said otherwise.
package trial

import (
	"context"
	"fmt"

	"gutcheck/internal/coverage"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
)

// Runner is one test runner.
type Runner interface {
	// Name is what --runner takes.
	Name() string
	// Languages names the languages whose tests it runs.
	Languages() []string
	// Detect returns the folders ("." is the root) of the projects that use this runner. It starts no process.
	// With forced set, the user chose this runner, so any project of its languages counts.
	Detect(tree *source.Tree, forced bool) []string
	// Locate finds the project's own installation of the runner. It is called on every probe, so it should
	// start no slow process. If the runner is missing, the error names it and says how to install it.
	Locate(ctx context.Context, tree *source.Tree, dir string) (Installation, error)
	// Start opens the project at dir in the copy, where the guards are already in place.
	Start(ctx context.Context, workspace Workspace, dir string) (Session, error)
	// Cover runs the project's whole suite in the copy, with the project's own coverage tool.
	// If there is none, the error wraps coverage.ErrNoTool and says what to install.
	Cover(ctx context.Context, workspace Workspace, dir string) (coverage.Run, error)
}

// Packaged is a Runner that knows which packages of a workspace can run each other's code.
type Packaged interface {
	// AreApart reports whether a test file can reach a source file only through imports that can be followed.
	AreApart(tree *source.Tree, testFile, sourceFile string) bool
}

// Installation is a runner as one project has it.
type Installation struct {
	// Version changes whenever the runner or its interpreter does.
	Version string
	// Planted is the self-check: a small project that this same installation runs. It has exactly two functions,
	// one with a test that pins its result and one with a hollow test. Each has a fixed line, which ends in a comment
	// "was: OLD LINE", and only the first test fails on its old line. Nil skips the self-check.
	Planted map[string][]byte
	// Links are symbolic links that the planted project needs, to absolute paths: node_modules, .venv.
	Links map[string]string
	// TestCommand and JUnitXML say how the planted project is run, for a runner that cannot be chosen by name.
	TestCommand, JUnitXML string
}

// Workspace is where a session works.
type Workspace struct {
	Tree *source.Tree // the user's tree; never written
	Root string       // absolute path of the copy
	// State is an absolute path outside the copy, for shims and run folders. It is emptied for each probe.
	State string
	// Cache is an absolute path outside the copy that lasts between probes of this repository.
	Cache string
	// Guarded lists the files that hold guards or were otherwise rewritten.
	Guarded []string
	// Built is set when the user's build command has already run in the copy.
	Built bool
	// Launcher starts every process, with the user's environment made safe.
	Launcher *proc.Launcher
	// Jobs is how many processes the session may keep busy.
	Jobs int
}

// Session runs one project's tests. A test that fails is a result; an error means that the runner could not work.
type Session interface {
	// TestFiles lists the files that the project's own test command would run.
	TestFiles(ctx context.Context) ([]string, error)
	// Run runs whole test files. It may be called concurrently, for runs that are not Alone.
	Run(ctx context.Context, run Run) (Result, error)
	// Abilities says what else the session can do. It is cheap.
	Abilities() Abilities
	// Close ends every process of the session.
	Close()
}

// Abilities is what a session can do besides running whole files. The zero value is a session that can do no more.
type Abilities struct {
	// Rerun is the fast path, or nil. The probe accepts proofs from it, and checks all else through Session.Run.
	// It takes the reruns one at a time, and returns one Outcome for each of their mutants, in order. It may cut a list
	// short, or leave it empty, when a control fails, a time limit passes, every mutant has passed, the reds are
	// slow or show the wrong value, or it cannot rerun that test.
	Rerun func(ctx context.Context, reruns []Rerun) ([][]Outcome, error)
	// Refresh, unless nil, spares a new session when source files of the copy were rewritten, added or removed, and
	// the copy now holds no guards. rewritten takes the place of Workspace.Guarded.
	Refresh func(ctx context.Context, changed, rewritten []string) error
	// Built is set when the session made build output in the copy, which a repair must leave as it is.
	Built bool
	// RunsEverything marks a session that cannot choose files: it lists one name, which stands for all of them.
	RunsEverything bool
	// BuildsFolders is set when the test files of a folder share a build, so that one more of them costs little.
	BuildsFolders bool
}

// BuildError says that the code in the copy does not compile. Start, Run and Rerun may return it;
// the probe then drops the guards at Places and tries again, or reports a broken build.
type BuildError struct {
	Output string
	Places []Place
}

// Place is a line of a file. Column, from 1 and in bytes of the rewritten line, is 0 if unknown.
type Place struct {
	File         string
	Line, Column int
}

func (e *BuildError) Error() string { return fmt.Sprintf("the project does not build:\n%s", e.Output) }
