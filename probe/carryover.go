package probe

import (
	"bytes"
	"maps"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// carryOver is what one probe hands to the next, for when nothing differs but the text of functions that it had
// guards in. Since it saw which tests run those, it knows what such an edit cannot affect.
type carryOver struct {
	// Texts holds a hash of each guarded function, by id.
	Texts map[string]string
	// Proofs holds the proven functions, by id.
	Proofs map[string]carriedProof
	// Quiet holds, for each test file with no failing or empty test, the ids of the functions that it runs.
	Quiet   map[string][]string
	Runners []string
}

type carriedProof struct {
	Row Change
	// Tests caught it, and Runs holds the ids of the functions that they run.
	Tests []trial.TestID
	Runs  []string
}

// carryMemo is keyed by everything but the text of the changed functions.
func carryMemo(in *inputs, s *scope) memo {
	if o := in.options; o.Lines || o.Deep || o.Isolate || o.Focus.File != "" || o.TestCommand != "" ||
		slices.ContainsFunc(s.documents, func(d *catalog.Document) bool { return d.Damaged }) {
		return memo{}
	}
	skeletons := map[string][]byte{}
	for _, document := range s.documents {
		var skeleton []byte
		done := 0
		for _, d := range s.functions {
			if span := d.Function.Span; d.Document == document && span.Start >= done {
				skeleton = append(append(skeleton, document.Content[done:span.Start]...), d.ID()...)
				if done = span.End; len(document.Tests) > 0 { // the receipts hold their line numbers
					skeleton = append(skeleton, bytes.Repeat([]byte("\n"), d.Function.EndLine-d.Function.Line)...)
				}
			}
		}
		skeletons[document.Path] = append(skeleton, document.Content[done:]...)
	}
	return in.memo("proofs", in.base+in.listing.Fingerprint(skeletons))
}

func textHash(d catalog.Definition) string {
	return shortHash(string(d.Document.Content[d.Function.Span.Start:d.Function.Span.End]))
}

// recallCarryOver returns what still holds of the last probe.
func recallCarryOver(m memo, s *scope) carryOver {
	var last carryOver
	if !m.recall(&last) {
		return carryOver{}
	}
	edited := map[string]bool{}
	for _, d := range s.functions {
		text, wasGuarded := last.Texts[d.ID()]
		if !wasGuarded {
			return carryOver{}
		}
		edited[d.ID()] = text != textHash(d)
	}
	affected := func(ids []string) bool { return slices.ContainsFunc(ids, func(id string) bool { return edited[id] }) }
	maps.DeleteFunc(last.Proofs, func(id string, proof carriedProof) bool { return edited[id] || affected(proof.Runs) })
	maps.DeleteFunc(last.Quiet, func(_ string, ids []string) bool { return affected(ids) })
	return last
}

// carriedRow returns a target's row from the last probe, unless something seen in this one casts doubt on it.
func (x *experiment) carriedRow(t *target) (Change, bool) {
	proof, ok := x.plan.carried.Proofs[t.id]
	if !ok || t.refusal != "" || x.anyBroken || len(t.suspects()) > 0 || t.exhausted ||
		slices.ContainsFunc(proof.Tests, func(id trial.TestID) bool { return x.testByID[id] != nil && !x.testByID[id].usable() }) {
		return Change{}, false
	}
	row := proof.Row
	row.Line, row.EndLine = t.Function.Line, t.Function.EndLine
	row.Evidence.Replay = x.replay(row.Place)
	return row, true
}

// toProve returns the changed functions that have no carried proof.
func (x *experiment) toProve() []*target {
	return filter(x.plan.inRole(changedFunction), func(t *target) bool { _, carried := x.carriedRow(t); return !carried })
}

// needsTrace is false for a test file that passed in the last probe and that no edit since can affect.
func (x *experiment) needsTrace(u unit) bool {
	_, quiet := x.plan.carried.Quiet[u.file]
	return !quiet || x.anyBroken
}

func (x *experiment) handOn(report *Report) carryOver {
	next := carryOver{Texts: map[string]string{}, Proofs: map[string]carriedProof{}, Quiet: map[string][]string{}, Runners: report.Runners}
	if x.anyBroken {
		return next
	}
	maps.Copy(next.Quiet, x.plan.carried.Quiet)
	runs, loud := map[*test][]string{}, map[string]bool{}
	for _, t := range x.plan.inRole(changedFunction, calledFunction) {
		for _, w := range t.witnesses {
			runs[w.test] = append(runs[w.test], t.id)
			loud[w.unit.file] = loud[w.unit.file] || slices.Contains(t.suspects(), w)
		}
	}
	for u, file := range x.traced {
		delete(next.Quiet, u.file)
		if !loud[u.file] && file.companions == nil && len(file.tests) > 0 && every(file.tests, (*test).usable) {
			next.Quiet[u.file] = []string{}
			for _, t := range file.tests {
				next.Quiet[u.file] = append(next.Quiet[u.file], runs[t]...)
			}
		}
	}
	for _, t := range filter(x.plan.inRole(changedFunction), func(t *target) bool { return t.refusal == "" }) {
		next.Texts[t.id] = textHash(t.Definition)
		if _, carried := x.carriedRow(t); carried {
			next.Proofs[t.id] = x.plan.carried.Proofs[t.id]
		} else if v := judge(&t.record); v.status == Proven && len(t.open()) == 0 {
			proof := carriedProof{Row: x.row(t, v)}
			for _, w := range v.restsOn {
				proof.Tests, proof.Runs = append(proof.Tests, w.ID), append(proof.Runs, runs[w.test]...)
			}
			next.Proofs[t.id] = proof
		}
	}
	return next
}
