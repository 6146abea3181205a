// Package host starts, times out, restarts and stops the processes that run tests, for every runner.
//
// A shim inside such a process takes a Job, which is one line of JSON, and answers with an Event on each line.
package host

import (
	"encoding/json"
	"time"

	"gutcheck/internal/trial"
)

// Job is one request to a shim. A runner embeds it in a struct that adds what only its own shim reads.
type Job struct {
	// ID counts the jobs of a process, and Events is the file for their events, if there is one. Do sets both.
	ID     int    `json:"id"`
	Events string `json:"events,omitempty"`
	// List asks only for the names of the test files.
	List  bool     `json:"list"`
	Files []string `json:"files,omitempty"`
	// Folder is the run folder, from which guards take the mutant.
	Folder string `json:"folder"`
	// Skip holds the TestID.String of each test that is not wanted, or ended an earlier process.
	Skip []string `json:"skip,omitempty"`
	// Reruns, if there are any, are the only tests to run.
	Reruns []Rerun `json:"reruns,omitempty"`

	// Limit bounds the whole job: 0 is none, and a negative one has passed. With FreeStart it counts from the first event.
	Limit     time.Duration `json:"-"`
	FreeStart bool          `json:"-"`
	// Patience, if set, bounds the wait for each event.
	Patience time.Duration `json:"-"`
	// Last stops the process after this job.
	Last bool `json:"last,omitempty"`
	// Adapt, if set, sees each event first, and may fill in what the shim could not.
	Adapt func(*Event) `json:"-"`
}

// Request is a Job, or a struct that embeds one.
type Request interface{ job() *Job }

func (j *Job) job() *Job { return j }

// Rerun is one test, to be run once for each of the mutants that are left. Each of those runs is an attempt.
type Rerun struct {
	// Number counts from 1.
	Number int `json:"number"`
	trial.TestID
	Mutants []trial.Mutant `json:"mutants"`
	Limit   time.Duration  `json:"-"`
}

// Event is one line from a shim. The line starts with its type: {"gutcheck":"begin","file":"a.test.js","key":"adds"}.
//
//	list     Files are the test files.
//	test     File has the test Key, with its Name, Title, Suite, Line and DeclaredIn.
//	begin    An attempt of Key starts, for the Rerun of that number if it is not 0.
//	end      It ends, with Status, Message, Milliseconds and Hits. A test that never began may end too.
//	stalled  The running attempt has timed out, and cannot say so itself.
//	hit      Hits belong to the running attempt. Straight after an end they belong to the next, unless a group comes first.
//	group    A group of tests begins or ends.
//	shared   Hits were outside any test of File, or of every file if File is empty.
//	broken   File did not load, as Message says. So does aborted, unless one of its tests has begun.
//	finish   File was run to its end.
//	reused   The next file runs in a worker that has run another.
//	fatal    Message says why the runner cannot go on.
//	done     The job is done. With Spent, the process is unfit for another.
//
// Any other type only shows that the process is alive, and at work on File.
type Event struct {
	Type      string `json:"gutcheck"`
	File, Key string

	Name, Title string
	Suite       []string
	Line        int
	DeclaredIn  string

	Rerun        int
	Status       trial.Status
	Message      string
	Milliseconds float64
	// Waited is the milliseconds that it took to see that the attempt was left waiting. They count towards no job's limit.
	Waited float64
	Hits   trial.Hits
	// Labels are the names under which guards reported an attempt's hits to the run folder.
	Labels []string

	Files []string
	Spent bool
	// Detail is for the runner's Adapt, as is Printed: the end of what else the stream held since the last event.
	Detail  json.RawMessage
	Printed string `json:"-"`
}

func (e Event) outcome(labelled map[string]trial.Hits) trial.Outcome {
	hits := trial.Hits{}
	for _, label := range e.Labels {
		hits.Merge(labelled[label])
	}
	hits.Merge(e.Hits)
	return trial.Outcome{Status: e.Status, Message: e.Message, Duration: time.Duration(e.Milliseconds * float64(time.Millisecond)), Hits: hits}
}
