package evidence

import (
	"iter"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Baseline runs widen in waves: each has up to this many files, and this many times the number that have run.
// A file that is named for the function's own goes first, by itself.
const waveGrowth = 3

// Search is how far the hunt for a function's tests has come.
type Search struct {
	// Wave holds the next files that might reach it, and Unopened a project that must be opened to find them.
	Wave     []Unit
	Unopened []int
	// Near are the files met so far that name the function or load its file.
	Near []Unit
	// Obstacle is why some of its tests cannot be tried.
	Obstacle Obstacle
	// far are the files that it leaves out.
	far map[string]bool
}

// Obstacle is a reason why tests gave no evidence.
type Obstacle struct {
	Reason result.Reason
	Detail string
	// Refused is what the tests would need.
	Refused []trial.Refusal
}

// searches remembers answers until a run changes them.
type searches struct {
	placements   map[string]Placement
	loadFailures map[int]*File
	results      map[searchKey]Search
	accusers     map[*Target]bool
}

type searchKey struct {
	function catalog.Definition
	within   searchRange
}

// Done reports whether every test in range that might reach the function has had its baseline run.
func (s Search) Done() bool { return len(s.Wave)+len(s.Unopened) == 0 }

// Search gives the next wave of files for the target.
func (t *Target) Search() Search {
	return list.Remembered(&t.log.searches.results, searchKey{t.Definition, t.searchRange()}, func() Search { return t.search(false) })
}

// startedNear lists the files near the target whose runner got to them in a baseline run.
func (t *Target) startedNear() []Unit {
	return list.Filter(t.Search().Near, func(u Unit) bool { return t.log.files[u] != nil && !t.log.files[u].Unstarted })
}

// SearchAll gives every file that is left.
func (t *Target) SearchAll() Search {
	if search := t.Search(); search.Done() {
		return search
	}
	return t.search(true)
}

func (t *Target) search(all bool) (s Search) {
	l, met, ran := t.log, map[Unit]bool{}, 0
	if unopened, _ := l.AroundChange(); len(unopened) > 0 {
		return Search{Unopened: unopened}
	}
	within := t.searchRange()
	s.far = map[string]bool{}
	allowed, all := t.allowance(within), all || within == forEdit
	for _, sign := range l.Plan.Signs() {
		for file := range l.candidates(t, sign) {
			if within != everything && !allowed.admits(file, sign) {
				s.far[file] = true
				continue
			}
			u, known := s.admit(l, file, sign)
			if !known {
				return s
			}
			if u == (Unit{}) || met[u] {
				continue
			}
			if met[u] = true; sign <= plan.LoadsItsFile {
				s.Near = append(s.Near, u)
			}
			if l.files[u] != nil {
				ran++
				continue
			}
			mayBeEnough := len(met) == 1 && sign == plan.NamesIt && plan.IsNamedFor(file, t.Definition)
			if s.Wave = append(s.Wave, u); !all && (mayBeEnough || len(s.Wave) >= waveGrowth*max(ran, 1)) {
				return s
			}
		}
		if len(s.Wave) > 0 && !all {
			break // these may prove it, before the imports of every other file are read
		}
	}
	return s
}

func (l *Log) candidates(t *Target, sign plan.Sign) iter.Seq[string] {
	return l.Plan.Candidates(t.Definition, sign, func(project int) []string { return l.Project(project).TestFiles })
}

// admit returns the unit that runs a candidate, or notes what stands in the way.
func (s *Search) admit(l *Log, file string, sign plan.Sign) (u Unit, known bool) {
	if l.Plan.LeavesOut(file) {
		s.hinder(result.ReasonNotProbed, "--files leaves out "+l.Plan.Shown(file)+", which may test it.")
		return Unit{}, true
	}
	placement := l.Place(file)
	if placement.Obstacle != "" && sign <= plan.LoadsItsFile {
		if document := l.Plan.Catalog.Document(file); document != nil && len(document.Tests) > 0 {
			s.hinder(result.ReasonNoRunner, l.Plan.Shown(file)+" may test it, but cannot be run: "+placement.Obstacle)
		}
	}
	if u := placement.Unit; u != (Unit{}) && l.files[u] == nil {
		if first := l.loadFailure(u.Project); first != nil && len(first.Refused) > 0 {
			s.Obstacle = needsAccess(l.Plan, first)
			return Unit{}, true
		} else if first != nil {
			s.hinder(result.ReasonFailing, l.Plan.Shown(file)+" may test it, but no test of its project loads: "+text.FirstLine(first.Broken))
			return Unit{}, true
		}
	}
	s.Unopened = placement.Unopened
	return placement.Unit, len(s.Unopened) == 0
}

func (s *Search) hinder(reason result.Reason, detail string) {
	if s.Obstacle.Reason == "" {
		s.Obstacle = Obstacle{Reason: reason, Detail: detail}
	}
}

// Obstacle keeps a target from being called untested or hollow while tests that may reach it cannot be tried.
func (t *Target) Obstacle() Obstacle {
	if refusal := t.Refusal(); refusal != "" {
		return Obstacle{Reason: result.ReasonNoGuard, Detail: refusal}
	}
	search, p := t.Search(), t.log.Plan
	if search.Obstacle.Reason != "" {
		return search.Obstacle
	}
	if i := slices.IndexFunc(t.covering, func(c *Cover) bool { return c.NeedsAccess() }); i >= 0 {
		return needsAccess(p, t.covering[i].File)
	}
	for _, u := range search.Near {
		file := t.log.files[u]
		switch {
		case file != nil && len(file.Refused) > 0 && t.log.Project(u.Project).RunsEverything:
			return needsAccess(p, file)
		case file != nil && len(file.Refused) == 0 && file.failsInSetUp() && len(t.covering) == 0 && (p.IsChangedFile(u.File) || p.Names(u.File, t.Definition)):
			return Obstacle{Reason: result.ReasonFailing, Detail: p.Shown(u.File) + " may test it, but all its tests fail first: " + text.FirstLine(file.Tests[0].Message)}
		case file == nil || (file.Broken == "" && len(file.Refused) == 0) || (!p.IsChangedFile(u.File) && !p.Names(u.File, t.Definition)):
		case len(file.Refused) > 0:
			return needsAccess(p, file)
		default:
			return Obstacle{Reason: result.ReasonFailing, Detail: p.Shown(u.File) + " may test it, but does not load: " + text.FirstLine(file.Broken)}
		}
	}
	return Obstacle{}
}

func needsAccess(p *plan.Plan, file *File) Obstacle {
	return Obstacle{result.ReasonNeedsAccess, p.Shown(file.File) + " may test it, but was refused " + file.Refused[0].String(), file.Refused}
}
