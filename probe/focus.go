package probe

import (
	"context"
	"slices"

	"gutcheck/internal/source"
)

// explainsTest reports whether the probe is focused on a test that reaches an unchanged target, which then gets a row.
func (x *experiment) explainsTest(t *target) bool {
	return x.options.Focus.File != "" && t.role == calledFunction && t.any(func(w *witness) bool { return w.changed })
}

// explainTest judges the functions that the test in focus calls, and runs that test under each of their values.
func (x *experiment) explainTest(ctx context.Context) error {
	targets := filter(x.plan.targets, x.explainsTest)
	if err := x.prove(ctx, targets); err != nil {
		return err
	}
	var jobs []*job
	for _, t := range filter(targets, func(t *target) bool { return t.refusal == "" }) {
		own := t.where(func(w *witness) bool { return w.changed && w.usable() })
		for _, value := range filter(t.values(), func(value source.Value) bool {
			return slices.ContainsFunc(own, func(w *witness) bool { return w.under[value] == nil })
		}) {
			jobs = append(jobs, jobsFor(t, value, []unit{own[0].unit}, wholeFile)...)
		}
	}
	return x.runJobs(ctx, jobs)
}
