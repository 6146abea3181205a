package probe

import (
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// record is all that the runs showed of one function or line mutant. The judge reads nothing else.
type record struct {
	function *source.Function
	// only, if set, is the one value to try: that of a line mutant or an advisory.
	only      source.Value
	witnesses []*witness
	attempts  map[source.Value]*attempt
	// seriesRounds counts the rounds on the fast path since a test last joined the witnesses.
	seriesRounds int
	// exhausted is set once every test that might reach it was traced, and those that do were run.
	exhausted bool
	// confirmed is set once every run that an accusation takes was made.
	confirmed bool
	// obstacle is why some or all of its tests could not be tried.
	obstacle       Reason
	obstacleDetail string
}

// test is one test as the runner runs it, with its result under no mutant.
type test struct {
	trial.TestResult
	unit    unit
	written catalog.Written
	changed bool
	// unstable is set when it failed a control run, or gave two results for one run of its file.
	unstable bool
	// noSeries is set when rerunning it on the fast path gave no steady result.
	noSeries bool
}

func (t *test) usable() bool { return t.Status == trial.Passed && !t.unstable }

// witness is a test that reaches the function.
type witness struct {
	*test
	seen trial.Hit
	// shared is set when the function ran outside the test itself: at load, or to fill a cache.
	shared bool
	// repeatsSetUp is set when a call that it makes was also made outside it. That result may be its expected
	// value, which stays right when the test is rerun alone, and would make a self-comparison red.
	repeatsSetUp bool
	// indifferent is set when the line mutant would have had the original's value each time that this test ran it.
	indifferent bool
	stance      stance
	under       map[source.Value]*observation
}

// stance is what a test's source says of its interest in a function.
type stance struct {
	// shape is set when the test is empty for the function, as far as its source shows.
	shape Shape
	// alone is set once it is known that gutting nothing else that it calls turns it red.
	alone bool
	// assertsNothing is set when it has no assertion that can fail, whether or not it calls the function itself.
	assertsNothing bool
	checksResult   bool
	presenceOnly   bool
	wantsErrorOnly bool
	// ignoresValue is set when it asks only whether there is an error or a result, and checks nothing else.
	ignoresValue bool
	isSubject    bool
}

// observation is one test under one value.
type observation struct {
	status  trial.Status
	message string
	// gutted is set when the gutted function was called in that run.
	gutted  bool
	standIn bool
	// depth is how the test was run.
	depth depth
	// caught is set when the red was repeated, between unmutated passes.
	caught bool
	// doubted is set when the fast path could not repeat the red.
	doubted bool
}

// depth orders the ways to run a test by what a green one shows.
type depth int

const (
	inSeries depth = iota
	wholeFile
	freshProcess
)

// attempt is the progress of one value.
type attempt struct {
	ran   map[unit]depth
	small bool
	// text is the value in short.
	text    string
	standIn bool
	// loadFailure is the runner's text for a test file that did not load under the value.
	loadFailure string
	timedOut    bool
}

func (r *record) attempt(value source.Value) *attempt {
	if r.attempts == nil {
		r.attempts = map[source.Value]*attempt{}
	}
	if r.attempts[value] == nil {
		r.attempts[value] = &attempt{ran: map[unit]depth{}}
	}
	return r.attempts[value]
}

// values returns the wrong values that decide the verdict.
func (r *record) values() []source.Value {
	if r.only != "" {
		return []source.Value{r.only}
	}
	// With no declared type and no result seen, it is in effect a function that returns nothing.
	if f := r.function; f.Untyped && f.Returns == source.ReturnsValue && (!f.MayBeAbsent || f.Delegates) &&
		r.any(func(w *witness) bool { return w.seen.Absent }) && !r.any(func(w *witness) bool { return w.seen.Present }) {
		return []source.Value{source.Empty}
	}
	return r.function.Values
}

// open returns the values that no test has caught yet.
func (r *record) open() []source.Value {
	return slices.DeleteFunc(slices.Clone(r.values()), r.caught)
}

func (r *record) any(fits func(*witness) bool) bool { return slices.ContainsFunc(r.witnesses, fits) }

func (r *record) where(fits func(*witness) bool) []*witness {
	return slices.DeleteFunc(slices.Clone(r.witnesses), func(w *witness) bool { return !fits(w) })
}

func (r *record) caught(value source.Value) bool {
	return r.any(func(w *witness) bool { return r.catches(w, value) })
}

func (r *record) catches(w *witness, value source.Value) bool {
	return r.tellingRed(w, value) && w.under[value].caught
}

// tellingRed reports whether a test failed under a value in a way that counts, repeated or not.
func (r *record) tellingRed(w *witness, value source.Value) bool {
	return w.red(value) && r.discount(w, value) == ""
}

func (w *witness) red(value source.Value) bool {
	seen := w.under[value]
	return w.usable() && seen != nil && seen.status.Red() && seen.gutted
}

func (w *witness) green(value source.Value, least depth) bool {
	seen := w.under[value]
	return w.usable() && seen != nil && seen.status == trial.Passed && seen.gutted && seen.depth >= least
}

// discount says why a test's red says nothing of a value, or "" if it does.
func (r *record) discount(w *witness, value source.Value) Reason {
	if r.only == source.High || r.function.Returns != source.ReturnsValue || value == source.Empty || !w.red(value) {
		return ""
	}
	seen := w.under[value]
	switch {
	case w.onErrorPath():
		return ReasonErrorPath
	case (w.stance.shape != "" || w.stance.assertsNothing) && (seen.status == trial.Crashed || seen.standIn),
		w.stance.presenceOnly && seen.standIn:
		return ReasonCrashOnly
	}
	return ""
}

// onErrorPath falls back on the test's source where the guard could not tell how its calls ended.
func (w *witness) onErrorPath() bool {
	if w.stance.ignoresValue && !w.shared && (w.seen.Absent || w.seen.Threw) {
		return true // its other calls cannot have been what failed it
	}
	if !w.shared && (w.seen.Present || w.seen.Absent || w.seen.Threw) {
		return w.seen.ErrorPathOnly()
	}
	return w.stance.wantsErrorOnly || w.seen.ErrorPathOnly()
}

func (r *record) survives(value source.Value) bool {
	return r.exhausted && !r.any(func(w *witness) bool { return r.tellingRed(w, value) }) &&
		r.any(func(w *witness) bool { return w.green(value, wholeFile) })
}

// gaveEvidence reports whether a test ran to its end under every value, in a fresh process.
func (r *record) gaveEvidence(w *witness) bool {
	return every(r.values(), func(value source.Value) bool { return w.green(value, freshProcess) || w.red(value) })
}

// staysGreen reports whether an empty test passed under every value, in a fresh process.
func (r *record) staysGreen(w *witness) bool {
	return w.stance.shape != "" && every(r.values(), func(value source.Value) bool { return w.green(value, freshProcess) })
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
