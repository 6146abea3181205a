package confine

import (
	"slices"
	"sync"

	"gutcheck/internal/trial"
)

const (
	mostLogged   = 4096
	mostReported = 8
)

// tally is how often one thing was refused.
type tally struct {
	trial.Refusal
	times int
}

// refusalLog counts what has been refused, in the order of each first time.
type refusalLog struct {
	mutex   sync.Mutex
	tallies []tally
	index   map[trial.Refusal]int
}

func (l *refusalLog) add(refusal trial.Refusal) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.index == nil {
		l.index = map[trial.Refusal]int{}
	}
	i, known := l.index[refusal]
	if !known && len(l.tallies) == mostLogged {
		refusal = trial.Refusal{Kind: refusal.Kind, Target: "…"} // it must still count
		i, known = l.index[refusal]
	}
	if !known {
		i, l.tallies = len(l.tallies), append(l.tallies, tally{Refusal: refusal})
		l.index[refusal] = i
	}
	l.tallies[i].times++
}

func (l *refusalLog) snapshot() []tally {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.tallies)
}

// since returns what was added after a snapshot.
func (l *refusalLog) since(before []tally) []tally {
	now := l.snapshot()
	for i, earlier := range before {
		now[i].times -= earlier.times
	}
	return slices.DeleteFunc(now, func(t tally) bool { return t.times == 0 })
}

// Watch returns a function that lists the first few things that have been refused since.
func (j *Jail) Watch() func() []trial.Refusal {
	before := j.log.snapshot()
	return func() []trial.Refusal { return firstFew(j.log.since(before)) }
}

func firstFew(tallies []tally) []trial.Refusal {
	var refusals []trial.Refusal
	for _, t := range tallies[:min(len(tallies), mostReported)] {
		refusals = append(refusals, t.Refusal)
	}
	return refusals
}
