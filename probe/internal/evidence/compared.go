package evidence

import (
	"time"

	"gutcheck/probe/internal/difference"
)

// noteCompared gives a finding to every rival that was asked for, so that none is asked for again.
func (l *Log) noteCompared(e *Entry) {
	why := e.Failure
	if why == "" {
		why = "its tests take too long to run again"
	}
	for _, mutant := range e.Mutants {
		l.targets[mutant.Target].Compared = new(difference.Declined(mutant.Target, why))
	}
	for _, finding := range e.Findings {
		l.targets[finding.Target].Compared = &finding
	}
}

// Owner returns the function that an old body or a line mutant is of, or nil if that has no guard.
func (t *Target) Owner() *Target { return t.log.guarded(t.Definition) }

// Elapsed is about how long the runs so far took.
func (l *Log) Elapsed() (sum time.Duration) {
	for _, e := range l.entries {
		if sum += e.Elapsed; !e.Alone {
			sum -= e.Elapsed / 2 // it shared the time with another at least
		}
	}
	return sum
}
