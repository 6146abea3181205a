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
}

// transcript is what one process reported of one job.
type transcript struct {
	work     job
	started  time.Time
	lastSeen time.Time

	listed []string
	files  map[string]*fileRecord
	// latest is the file that was last heard of.
	latest   string
	finished int
	// shared holds the hits of code that serves every file of the job.
	shared trial.Hits
	fatal  string

	done, expired bool
	exit          proc.Exit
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
	now := time.Now()
	return &transcript{work: work, started: now, lastSeen: now, files: map[string]*fileRecord{}, shared: trial.Hits{}}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (t *transcript) add(next event) {
	t.lastSeen = time.Now()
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
		t.done = true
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
		file.running, file.lastRun = &next, next.Key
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
		if !file.finished {
			file.finished, t.finished = true, t.finished+1
		}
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
	if t.work.limit > 0 && time.Since(t.started) > t.work.limit {
		return true
	}
	if len(t.work.Series) == 0 {
		return false
	}
	patience := startLimit
	if t.finished == len(t.work.Files) {
		patience = lingerLimit
	}
	for _, file := range t.files {
		if file.running != nil {
			at := slices.IndexFunc(t.work.Series, func(series seriesJob) bool { return series.Index == file.running.Series })
			patience = cmp.Or(t.work.Series[max(at, 0)].limit, patience)
		}
	}
	return time.Since(t.lastSeen) > patience
}

// explanation is the best account of why the process ended early.
func (t *transcript) explanation() string {
	const kept = 4000
	output := strings.TrimSpace(colour.ReplaceAllString(t.exit.Output, ""))
	output = strings.ToValidUTF8(output[max(0, len(output)-kept):], "")
	if t.expired {
		output = strings.TrimSpace(output + "\nstopped at the time limit")
	}
	return cmp.Or(t.fatal, output, "the process ended early and printed nothing")
}

func (e event) outcome() trial.Outcome {
	hits := trial.Hits{}
	hits.Merge(e.Hits)
	return trial.Outcome{Status: e.Status, Message: e.Message, Duration: time.Duration(e.Milliseconds * float64(time.Millisecond)), Hits: hits}
}
