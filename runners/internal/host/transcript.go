package host

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

const (
	// StartLimit bounds the wait for a runner to start, which the probe's own limits leave out.
	StartLimit = 5 * time.Minute
	// betweenLimit bounds the wait between two attempts, in which a mutant's after-effects may hang a suite's hooks.
	betweenLimit = 30 * time.Second
)

// Transcript is what one process reported of one job.
type Transcript struct {
	Listed []string
	// Done is set if the shim said so, and Expired if a limit passed. Unless it was done, Exit is how the process ended.
	Done, Expired bool
	Exit          proc.Exit
	// Reused is set if a file ran in a worker that had run another.
	Reused bool
	// Output is what the process printed during the job, apart from the stream of events.
	Output string
	// Lost is the end that was made up for the attempt under way when the process ended, if there was one.
	Lost *Event
	// Printed is what the stream held after its last event.
	Printed string
	// Took is the time that counts towards the job's limit.
	Took time.Duration

	job                 Job
	started, lastHeard  time.Time
	heard, begun, spent bool
	files               map[string]*fileRecord
	latest              string     // the file that was last heard of
	shared              trial.Hits // of code that serves every file of the job
	fatal               string
}

func newTranscript(job Job) *Transcript {
	return &Transcript{job: job, started: time.Now(), lastHeard: time.Now(), files: map[string]*fileRecord{}, shared: trial.Hits{}}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (t *Transcript) add(next Event) {
	if t.lastHeard = time.Now(); t.job.FreeStart && !t.heard {
		t.started = t.lastHeard
	}
	t.heard, t.begun = true, t.begun || next.Type == "begin"
	t.started = t.started.Add(time.Duration(next.Waited * float64(time.Millisecond)))
	if t.job.Adapt != nil {
		t.job.Adapt(&next)
	}
	next.Message = strings.TrimSpace(Plain(next.Message))
	switch {
	case next.Type == "done":
		t.Done, t.spent = true, next.Spent
	case next.Type == "reused":
		t.Reused = true
	case next.Type == "list":
		t.Listed = next.Files
	case next.Type == "fatal":
		t.fatal = cmp.Or(t.fatal, next.Message)
	case next.File != "":
		t.latest = next.File
		t.file(next.File).add(next)
	case next.Type == "shared":
		t.shared.Merge(next.Hits)
	}
}

func (t *Transcript) file(name string) *fileRecord {
	if t.files[name] == nil {
		t.files[name] = newFileRecord()
	}
	return t.files[name]
}

// timeLeft is how long the next event may take.
func (t *Transcript) timeLeft() time.Duration {
	const forever = time.Duration(math.MaxInt64)
	if t.job.FreeStart && !t.heard {
		return StartLimit - time.Since(t.started)
	}
	patience := t.job.Patience
	if file := t.files[t.latest]; len(t.job.Reruns) > 0 {
		switch {
		case file != nil && file.running != nil:
			at := slices.IndexFunc(t.job.Reruns, func(rerun Rerun) bool { return rerun.Number == file.running.Rerun })
			patience = cmp.Or(t.job.Reruns[max(at, 0)].Limit, patience, StartLimit)
		case t.begun:
			patience = cmp.Or(patience, betweenLimit)
		default:
			patience = cmp.Or(patience, StartLimit)
		}
	}
	return min(cmp.Or(t.job.Limit, forever)-time.Since(t.started), cmp.Or(patience, forever)-time.Since(t.lastHeard))
}

// close accounts for the attempts that were under way when the job ended.
func (t *Transcript) close(output, printed string) {
	t.Output, t.Printed, t.Took = strings.TrimSpace(output), printed, time.Since(t.started)
	status, message := trial.Unfinished, lostMessage
	if t.Expired {
		status, message = trial.TimedOut, "stopped at the time limit"
	} else if t.Exit.OutOfMemory {
		message = "stopped at the memory limit"
	}
	for _, file := range t.files {
		t.Lost = cmp.Or(file.abandon(status, message), t.Lost)
		file.stopWaiting()
	}
}

// NeverStarted reports whether the process ended by itself before it came to any file.
func (t *Transcript) NeverStarted() bool { return len(t.files) == 0 && !t.Done && !t.Expired }

// Explanation is the best account of why the process ended early.
func (t *Transcript) Explanation() string {
	output := LastWords(t.Output)
	if t.Expired {
		output = strings.TrimSpace(output + "\nstopped at the time limit")
	}
	return cmp.Or(t.fatal, output, "the process ended early and printed nothing")
}

// Plain returns output without its colours.
func Plain(output string) string { return colour.ReplaceAllString(output, "") }

// LastWords returns the end of a process's output, as plain text.
func LastWords(output string) string {
	const kept = 4000
	output = strings.TrimSpace(Plain(output))
	return strings.ToValidUTF8(output[max(0, len(output)-kept):], "")
}
