package node

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// event is one line from a shim. shims/recorder.cjs writes most of them.
type event struct {
	Type string
	File string
	Key  string

	Title      string
	Suite      []string
	Line       int
	DeclaredIn string

	Series       int
	Status       trial.Status
	Message      string
	Milliseconds float64
	Hits         trial.Hits
	Files        []string
	Spent        bool
}

// transcript is what one process reported of one job.
type transcript struct {
	work job
	// firstSeen and lastSeen are the times of events. Limits count from the first, so they leave out start-up.
	firstSeen, lastSeen time.Time
	hasBegun            bool

	listed []string
	files  map[string]*fileRecord
	// latest is the file that was last heard of.
	latest string
	// shared holds the hits of code that serves every file of the job.
	shared trial.Hits
	fatal  string

	// spent is set when the job is done, but the process is unfit for another.
	done, spent, expired bool
	exit                 proc.Exit
}

type fileRecord struct {
	declared, ended []event
	// running is the attempt that has begun and not ended, and lastRun the key of the latest to begin.
	running  *event
	lastRun  string
	shared   trial.Hits
	broken   string
	finished bool
}

func newTranscript(work job) *transcript {
	return &transcript{work: work, lastSeen: time.Now(), files: map[string]*fileRecord{}, shared: trial.Hits{}}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (t *transcript) add(next event) {
	t.lastSeen = time.Now()
	t.firstSeen = cmp.Or(t.firstSeen, t.lastSeen)
	next.Message = strings.TrimSpace(colour.ReplaceAllString(next.Message, ""))
	if next.File != "" {
		t.addToFile(next)
		return
	}
	switch next.Type {
	case "list":
		t.listed = next.Files
	case "shared":
		t.shared.Merge(next.Hits)
	case "fatal":
		t.fatal = cmp.Or(t.fatal, next.Message)
	case "done":
		t.done, t.spent = true, next.Spent
	}
}

func (t *transcript) addToFile(next event) {
	file := t.files[next.File]
	if file == nil {
		file = &fileRecord{shared: trial.Hits{}}
		t.files[next.File] = file
	}
	t.latest = next.File
	switch next.Type {
	case "test":
		file.declared = append(file.declared, next)
	case "begin":
		file.running, file.lastRun, t.hasBegun = &next, next.Key, true
	case "end":
		file.running, file.ended = nil, append(file.ended, next)
	case "stalled":
		file.abandon(trial.TimedOut, next.Message)
	case "shared":
		file.shared.Merge(next.Hits)
	case "broken":
		file.broken = cmp.Or(file.broken, next.Message, "the file did not load")
	case "aborted":
		if file.lastRun == "" {
			file.broken = cmp.Or(file.broken, next.Message)
		}
	case "finish":
		file.finished = true
	}
}

// abandon ends the running attempt, if there is one, on behalf of a shim that no longer can.
func (f *fileRecord) abandon(status trial.Status, message string) {
	if f.running != nil {
		f.running.Status, f.running.Message = status, message
		f.running, f.ended = nil, append(f.ended, *f.running)
	}
}

// settle accounts for the attempts that were under way when the process ended.
func (t *transcript) settle() {
	for _, file := range t.files {
		switch {
		case t.expired:
			file.abandon(trial.TimedOut, "stopped at the time limit")
		case t.exit.OutOfMemory:
			file.abandon(trial.Unfinished, "stopped at the memory limit")
		default:
			file.abandon(trial.Unfinished, "the process ended during this test")
		}
	}
}

func (t *transcript) isOverdue() bool {
	switch {
	case t.firstSeen.IsZero():
		return time.Since(t.lastSeen) > startLimit
	case len(t.work.Series) == 0:
		return t.work.limit > 0 && time.Since(t.firstSeen) > t.work.limit
	}
	patience := startLimit
	if t.hasBegun {
		patience = betweenLimit
	}
	if file := t.files[t.latest]; file != nil && file.running != nil {
		at := slices.IndexFunc(t.work.Series, func(series seriesJob) bool { return series.Index == file.running.Series })
		patience = cmp.Or(t.work.Series[max(at, 0)].limit, startLimit)
	}
	return time.Since(t.lastSeen) > patience
}

// explanation is the best account of why the process ended early.
func (t *transcript) explanation() string {
	output := lastWords(t.exit.Output)
	if t.expired {
		output = strings.TrimSpace(output + "\nstopped at the time limit")
	}
	return cmp.Or(t.fatal, output, "the process ended early and printed nothing")
}

func lastWords(output string) string {
	const kept = 4000
	output = strings.TrimSpace(colour.ReplaceAllString(output, ""))
	return strings.ToValidUTF8(output[max(0, len(output)-kept):], "")
}

func (e event) outcome() trial.Outcome {
	hits := trial.Hits{}
	hits.Merge(e.Hits)
	return trial.Outcome{Status: e.Status, Message: e.Message, Duration: time.Duration(e.Milliseconds * float64(time.Millisecond)), Hits: hits}
}
