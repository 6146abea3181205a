package probe

import (
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// verdict is the judge's answer, with the tests that it rests on.
type verdict struct {
	status  Status
	reason  Reason
	restsOn []*witness
}

// judge gives a function's verdict: the first row of the table in docs/verdicts.md that fits.
func judge(r *record) verdict {
	values := r.values()
	catchers := r.where(func(w *witness) bool {
		return slices.ContainsFunc(values, func(value source.Value) bool { return r.catches(w, value) })
	})
	allSurvive := len(values) > 0 && every(values, r.survives)
	empty := r.where(func(w *witness) bool { return r.staysGreen(w) && (w.stance.shape != CannotFail || w.stance.alone) })
	usable := r.where(func(w *witness) bool { return w.usable() })
	switch {
	case len(catchers) > 0 && len(r.open()) == 0:
		return verdict{Proven, "", catchers}
	case !r.exhausted:
		return verdict{Unverifiable, r.obstacleOr(ReasonNotProbed), nil}
	case len(catchers) > 0 && !slices.ContainsFunc(values, r.survives):
		return verdict{Proven, "", catchers}
	case len(catchers) > 0:
		return verdict{OneSided, ReasonOneDirection, catchers}
	case r.obstacle != "":
		return verdict{Unverifiable, r.obstacle, nil}
	case allSurvive && r.confirmed && len(empty) > 0 && every(r.witnesses, r.gaveEvidence):
		return verdict{Hollow, "", empty}
	case allSurvive && !r.confirmed && r.any(r.staysGreen):
		return verdict{Unverifiable, ReasonNotProbed, nil}
	case len(r.witnesses) == 0 && r.function.Unbuilt != "":
		return verdict{Unverifiable, ReasonNotBuilt, nil}
	case len(r.witnesses) == 0:
		return verdict{Untested, ReasonUnreached, nil}
	case len(values) == 0:
		return verdict{Unverifiable, ReasonNoGuard, usable}
	case len(usable) == 0:
		return verdict{Unverifiable, whyNoEvidence(r), r.witnesses}
	}
	return judgeUncaught(r, usable, allSurvive)
}

// judgeUncaught is for a function that passing tests reach, that none catches, and that is not hollow.
func judgeUncaught(r *record, usable []*witness, allSurvive bool) verdict {
	onErrorPath := r.where(r.checksErrorPath)
	onPresence := r.where(func(w *witness) bool { return allSurvive && w.usable() && w.stance.presenceOnly })
	checksMore := r.any(func(w *witness) bool {
		return w.usable() && w.stance.checksResult && w.stance.shape == "" && !w.stance.presenceOnly && !w.onErrorPath()
	})
	crashes := r.where(func(w *witness) bool { return r.discountedAs(w, ReasonCrashOnly) })
	interested := r.where(func(w *witness) bool { return w.usable() && (w.stance.checksResult || w.stance.isSubject) })
	switch {
	case len(onPresence) > 0 && !checksMore:
		return verdict{OneSided, ReasonPresenceOnly, slices.Concat(onPresence, onErrorPath)}
	case len(onErrorPath) > 0 && !checksMore:
		return verdict{OneSided, ReasonErrorPath, onErrorPath}
	case allSurvive && len(usable) < len(r.witnesses):
		return verdict{Unverifiable, whyNoEvidence(r), r.where(func(w *witness) bool { return !w.usable() })}
	case allSurvive && len(interested) == 0:
		return verdict{Untested, ReasonUnnoticed, usable}
	case allSurvive && r.any(r.staysGreen) && !every(r.witnesses, r.gaveEvidence):
		return verdict{Unverifiable, whyNoEvidence(r), interested}
	case allSurvive:
		return verdict{Unverifiable, ReasonRelationUnbound, interested}
	case len(crashes) > 0:
		return verdict{Unverifiable, ReasonCrashOnly, crashes}
	}
	return verdict{Unverifiable, whyNoEvidence(r), r.witnesses}
}

func (r *record) checksErrorPath(w *witness) bool {
	if slices.Contains(r.values(), source.Empty) {
		return r.survives(source.Empty) && w.usable() && w.stance.checksResult
	}
	return r.discountedAs(w, ReasonErrorPath)
}

func (r *record) discountedAs(w *witness, reason Reason) bool {
	return slices.ContainsFunc(r.values(), func(value source.Value) bool { return r.discount(w, value) == reason })
}

func (r *record) obstacleOr(reason Reason) Reason {
	if r.obstacle == ReasonNoGuard {
		return r.obstacle
	}
	return reason
}

func whyNoEvidence(r *record) Reason {
	attempted := func(fits func(*attempt) bool) bool {
		return slices.ContainsFunc(r.values(), func(value source.Value) bool { return r.attempts[value] != nil && fits(r.attempts[value]) })
	}
	switch {
	case r.any(func(w *witness) bool { return w.unstable }):
		return ReasonFlaky
	case attempted(func(a *attempt) bool { return a.timedOut }), r.any(func(w *witness) bool { return w.Status == trial.TimedOut }):
		return ReasonTimeout
	case r.any(func(w *witness) bool { return w.Status.Red() }):
		return ReasonFailing
	case attempted(func(a *attempt) bool { return a.loadFailure != "" }):
		return ReasonCrashOnly
	}
	return ReasonNoEvidence
}
