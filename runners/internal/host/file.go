package host

import (
	"cmp"
	"time"

	"gutcheck/internal/trial"
)

const lostMessage = "the process ended during this test"

// fileRecord is what one process reported of one test file.
type fileRecord struct {
	declared, ended []*Event
	// ends has each declared key, with its end outside any rerun once there is one.
	ends map[string]*Event
	// running is the attempt that has begun and not ended, and lastRun the key of the latest to begin.
	running *Event
	began   time.Time
	lastRun string
	// waiting holds the hits since the last test ended, while nothing else has happened: JUnit makes the next test's
	// instance before it says that the test starts.
	waiting, shared trial.Hits
	broken          string
	finished        bool
}

func newFileRecord() *fileRecord { return &fileRecord{ends: map[string]*Event{}, shared: trial.Hits{}} }

func (f *fileRecord) add(next Event) {
	switch next.Type {
	case "test":
		if _, known := f.ends[next.Key]; !known {
			f.declared, f.ends[next.Key] = append(f.declared, &next), nil
		}
	case "begin":
		f.abandon(trial.Unfinished, lostMessage) // a worker died, and the shim has started another
		next.Hits = trial.Hits{}
		next.Hits.Merge(f.waiting)
		f.running, f.began, f.lastRun, f.waiting = &next, time.Now(), next.Key, nil
	case "end":
		f.end(&next)
	case "stalled":
		f.abandon(trial.TimedOut, next.Message)
	case "hit":
		f.current().Merge(next.Hits)
	case "group":
		f.stopWaiting()
	case "shared":
		f.shared.Merge(next.Hits)
	case "broken":
		f.broken = cmp.Or(f.broken, next.Message, "the file did not load")
	case "aborted":
		if f.lastRun == "" {
			f.broken = cmp.Or(f.broken, next.Message)
		}
	case "finish":
		f.finished = true
	}
}

func (f *fileRecord) current() trial.Hits {
	switch {
	case f.running != nil:
		return f.running.Hits
	case f.waiting != nil:
		return f.waiting
	}
	return f.shared
}

func (f *fileRecord) stopWaiting() {
	f.shared.Merge(f.waiting)
	f.waiting = nil
}

func (f *fileRecord) end(end *Event) {
	hits := trial.Hits{}
	if f.running != nil {
		hits, end.Labels = f.running.Hits, append(end.Labels, f.running.Labels...)
	}
	hits.Merge(end.Hits)
	f.stopWaiting()
	end.Hits, f.running, f.waiting = hits, nil, trial.Hits{}
	first := f.ends[end.Key]
	if first == nil || end.Rerun != 0 {
		if f.ended = append(f.ended, end); end.Rerun == 0 {
			f.ends[end.Key] = end
		}
		return
	}
	// Tests that a runner cannot tell apart are one test, which passes only if they all do.
	first.Hits.Merge(hits)
	if first.Status == trial.Skipped || first.Status == trial.Passed && end.Status != trial.Skipped {
		first.Status, first.Message = end.Status, end.Message
	}
}

// abandon ends the running attempt, if there is one, on behalf of a shim that no longer can.
func (f *fileRecord) abandon(status trial.Status, message string) *Event {
	if f.running == nil {
		return nil
	}
	end := &Event{Key: f.running.Key, Rerun: f.running.Rerun, Status: status, Message: message, Milliseconds: time.Since(f.began).Seconds() * 1000}
	f.end(end)
	return end
}
