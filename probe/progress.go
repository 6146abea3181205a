package probe

import (
	"fmt"
	"sync"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Size is how much a probe has to judge.
type Size struct{ Functions, Tests, TestFiles int }

const (
	// A probe that is over sooner is not worth counting.
	firstCount = 3 * time.Second
	// Counting takes at most this share of the time.
	countingShare = 20
)

// tracker adds to each stage how far the probe has come, and hands out what is known so far.
type tracker struct {
	options Options
	log     *evidence.Log
	report  func(judge.Verdicts) Report

	// The time left is worked out from the pace since the work now under way began.
	pace      pace
	nextCount time.Time

	mutex  sync.Mutex
	status string
}

type pace struct {
	noun  string
	since time.Time
}

func newTracker(options Options, log *evidence.Log, report func(judge.Verdicts) Report) *tracker {
	now := time.Now()
	return &tracker{options: options, log: log, report: report, pace: pace{noun: "test file", since: now}, nextCount: now.Add(firstCount)}
}

// stage may be called from several goroutines.
func (t *tracker) stage(stage string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.options.Progress != nil {
		t.options.Progress(t.status + stage)
	}
}

// update is called between batches.
func (t *tracker) update() {
	files := list.Filter(t.log.Plan.TestFiles(), func(file string) bool {
		placement := t.log.Place(file)
		return placement.Unit.File != "" || len(placement.Unopened) > 0
	})
	ran := len(list.Filter(files, func(file string) bool { return t.log.File(t.log.Place(file).Unit) != nil }))
	started := time.Now()
	if ran == len(files) && t.pace.noun != "function" {
		t.pace = pace{noun: "function", since: started}
	}
	if started.Before(t.nextCount) || (t.options.Progress == nil && t.options.Interim == nil) {
		return
	}
	done, all := ran, len(files)
	if ran == len(files) {
		verdicts := judge.All(t.log)
		awaitsOldBody := map[catalog.Definition]bool{}
		for _, old := range t.log.Targets(plan.OldBody) {
			awaitsOldBody[old.Definition] = old.Switched() && !old.Exhausted()
		}
		isDone := func(f judge.Function) bool {
			return f.Reason != result.ReasonNotProbed && !awaitsOldBody[f.Target.Definition]
		}
		changed := list.Filter(verdicts.Functions, func(f judge.Function) bool { return f.Target.Role == plan.Changed })
		done, all = len(list.Filter(changed, isDone)), len(changed)
		if t.options.Interim != nil && t.report != nil {
			t.options.Interim(t.report(verdicts))
		}
	}
	t.nextCount = started.Add(max(time.Second, countingShare*time.Since(started)))
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.status = t.pace.describe(done, all, started)
}

func (p pace) describe(done, all int, now time.Time) string {
	if all < 2 {
		return ""
	}
	status := fmt.Sprintf("%d of %s done", done, text.Count(all, p.noun))
	if done > 0 && done < all {
		left := max(now.Sub(p.since)*time.Duration(all-done)/time.Duration(done), p.slowTail(now))
		status += ", about " + roughly(left) + " left"
		if p.noun != "function" {
			status += " for these"
		}
	}
	return status + ": "
}

// slowTail allows for the last functions, which no test has caught, and which take the most runs.
func (p pace) slowTail(now time.Time) time.Duration {
	if p.noun != "function" {
		return 0
	}
	return now.Sub(p.since) / 2
}

func roughly(left time.Duration) string {
	if left < 90*time.Second {
		return fmt.Sprintf("%.0f s", max(left.Round(5*time.Second), 5*time.Second).Seconds())
	}
	return fmt.Sprintf("%.0f min", left.Minutes())
}
