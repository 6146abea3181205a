package evidence

import (
	"time"

	"gutcheck/internal/trial"
	"gutcheck/probe/internal/difference"
	"gutcheck/probe/internal/plan"
)

// Batch is requests of one kind, none of which depends on the answer to another.
type Batch struct {
	Requests []Request
	Guards   Guards
}

// Request asks for one run.
type Request struct {
	Kind Kind
	// Project is a position in the plan's projects.
	Project int
	// Files are the test files in question, and After those that are run with them because they pass only after those.
	Files, After []string
	// Mutants are those that the run is evidence on: the one that is on, those that a rerun takes turns with, or
	// those that a control is for.
	Mutants []plan.Mutant
	// Rebuilt asks for the mutant written into the source, and for a control with no guards.
	Rebuilt bool
	// Careful asks for a run with nothing beside it, in a copy that was repaired.
	Careful bool
	// Leads are the tests whose reds this run repeats.
	Leads   []Lead
	Purpose Purpose
	Run     trial.Run
	Rerun   trial.Rerun
	Tasks   []difference.Task
}

// Kind is what a request is for.
type Kind int

// The kinds.
const (
	Instrument Kind = iota // insert the guards
	Open                   // start a project's runner, and list its test files
	Baseline               // whole files with no mutant, to see which tests reach what
	Rerun                  // one test, under mutants and controls in turn, in a warm process
	Mutated                // whole files under one mutant
	Control                // whole files with no mutant, between two reds
	Unguarded              // files that fail, in a copy with no guards
	AtStart                // files that fail, as the code was before the change
	Compare                // files in which today's code is called beside the mutants, on other inputs
)

// Purpose tells reruns apart, and a Preview from other runs of files.
type Purpose int

// The purposes.
const (
	FirstTry  Purpose = iota // the most promising test
	Screening                // each value once, to find a red
	Repeat                   // a red that was found
)

// Lead is a test that went red, and how many reds it takes to believe it.
type Lead struct {
	Test trial.TestID
	Reds int
}

// Entry is one request, and what came of it.
type Entry struct {
	Request
	// Interrupted is set when the probe was stopped before the run ended. Nothing else is then known.
	Interrupted bool
	BuildError  *trial.BuildError
	// Failure says why a project could not be opened, or the code at the start not be run.
	Failure string

	// Refused gives the reason for each guard that a language left out.
	Refused map[int]string
	// OldLines says where each old body stands in the guarded copy.
	OldLines map[int][2]int
	Opened   Opened
	Result   trial.Result
	// Outcomes are those of a rerun.
	Outcomes []trial.Outcome
	Findings []difference.Finding

	Elapsed time.Duration
	// Alone is set when nothing ran beside it, and Lost when it broke off because gutted code had removed its folder.
	Alone, Lost bool
	// Unstarted is set when the runner of a project away from the change could not start. Its files count as broken.
	Unstarted bool
}

// Opened is what a project's runner said of itself.
type Opened struct {
	// Located is set once the runner was found and passed its self-check.
	Located bool
	// TestFiles is sorted.
	TestFiles                               []string
	CanRerun, RunsEverything, BuildsFolders bool
}

// Unit is what a runner is asked to run: a test file.
type Unit struct {
	Project int
	File    string
}

// Units lists the files in question.
func (r Request) Units() []Unit {
	units := make([]Unit, len(r.Files))
	for i, file := range r.Files {
		units[i] = Unit{r.Project, file}
	}
	return units
}
