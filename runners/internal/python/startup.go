package python

import (
	"sync"
	"time"

	"gutcheck/internal/trial"
)

// databaseLabel is that of the hits while Django makes a test database, which later processes only copy.
const databaseLabel = "database"

// startUp is what a session has learnt of the work that its servers do once for many runs.
type startUp struct {
	mutex   sync.Mutex
	hits    trial.Hits
	reached map[int]bool
	// slowestStart and slowestJob are the longest times with no mutant.
	slowestStart, slowestJob time.Duration
}

func (s *startUp) noteHits(labelled map[string]trial.Hits) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.hits == nil {
		s.hits = trial.Hits{}
	}
	for _, hits := range labelled {
		s.hits.Merge(hits)
	}
}

// credit counts that work as outside the tests of a run, which may have been spared it.
func (s *startUp) credit(labelled map[string]trial.Hits, run trial.Run) {
	shared := trial.Hits{}
	shared.Merge(labelled[""])
	shared.Merge(labelled[databaseLabel])
	if labelled[""] = shared; run.Mutant.Guard != 0 {
		return
	}
	s.noteHits(map[string]trial.Hits{"": labelled[databaseLabel]})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	shared.Merge(s.hits)
}

func (s *startUp) noteReached(guard int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.reached == nil {
		s.reached = map[int]bool{}
	}
	s.reached[guard] = true
}

// reaches reports whether a mutant must be on from the start.
func (s *startUp) reaches(guard int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, hit := s.hits[guard]
	return hit || s.reached[guard]
}

func (s *startUp) noteTimes(start, job time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.slowestStart, s.slowestJob = max(s.slowestStart, start), max(s.slowestJob, job)
}

// widened adds to the limit of a run, which may come of runs that were spared the start. One job may have made a database.
func (s *startUp) widened(limit time.Duration, withDatabase bool) time.Duration {
	const slack = 3
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case limit == 0:
		return 0
	case withDatabase:
		limit += slack * s.slowestJob
	}
	return limit + slack*s.slowestStart
}
