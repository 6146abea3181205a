package probe

import "time"

// Options are the settings of one probe. The zero value probes every function under the current folder.
type Options struct {
	// Dir is the folder to probe, anywhere inside a git work tree.
	Dir string
	// Since is the ref whose merge base with HEAD is compared with the working tree. Empty counts all as changed.
	Since string
	// Files keeps only the test files, or the changed source files, whose path contains one of these texts.
	Files []string
	// Exclude holds globs, relative to Dir, of files that are neither probed nor run as tests.
	Exclude []string
	// Focus narrows the probe to the function or test at one line, changed or not.
	Focus Place
	// Shard takes a stable share of the work.
	Shard Shard

	// Runner forces one runner by name.
	Runner string
	// BuildCommand runs in the copy after the guards are in, for tests that import build output.
	BuildCommand string
	// TestCommand replaces the detected runners with a shell command. CheckCommand is its compile step,
	// and JUnitXML the report (a path or glob) that it writes.
	TestCommand, CheckCommand, JUnitXML string
	// Env is added to the environment of the tests.
	Env map[string]string
	// AllowWrite holds the paths, and AllowConnect the servers (HOST:PORT, or a Unix socket's path), that tests may
	// use outside the copy. A relative path starts at the repository's root, and ~ is the home folder.
	AllowWrite, AllowConnect []string
	// Unconfined lets the probe go on where the system cannot confine it. Where it can, it always does.
	Unconfined bool

	// MaxProbes caps the functions probed, and TimeBudget the time; 0 means no limit. The rest is not-probed.
	MaxProbes  int
	TimeBudget time.Duration
	// Jobs is the most runs at one time; 0 picks a number for the machine.
	Jobs int
	// AllTests also tries distant tests, and those that show no sign of reaching a function.
	AllTests bool
	// Regressions runs every test that may reach a change, even once the change is proven, to fill OtherFailing.
	Regressions bool
	// Hurried keeps Regressions to the nearest tests of a large suite, for a hook that must answer soon.
	Hurried bool
	// Uncommitted holds, by path from the repository's root, the files that already differed from the base when the
	// change began; nil is a deleted one. With Regressions, a failing test is tried on those to set FailedBefore.
	Uncommitted map[string][]byte `json:"-"`
	// Isolate starts a fresh process for every run.
	Isolate bool
	// NoCache neither reads nor stores remembered verdicts.
	NoCache bool

	// Lines adds line mutants on the changed lines, at most MaxMutants of them if that is not 0.
	Lines      bool
	MaxMutants int
	// Mutant, if set, keeps only the line mutant with that id.
	Mutant string
	// Audit names a file, relative to Dir, all of whose functions count as changed. No other file does.
	Audit string
	// Deep also tries each function returning its first argument.
	Deep bool

	// SelfCheck, if set, is called before each runner is first used. An error ends the probe.
	SelfCheck SelfCheck `json:"-"`
	// Progress, if set, is told what the probe is doing, and Log every command that it runs.
	Progress func(stage string) `json:"-"`
	Log      func(line string)  `json:"-"`
	// Sized, if set, is told how much there is to probe before any test runs, and Interim what a long probe knows so far.
	Sized   func(Size)   `json:"-"`
	Interim func(Report) `json:"-"`
}
