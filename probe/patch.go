package probe

import (
	"context"

	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/explain"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/scope"
)

// Patch applies a unified diff to one production file in the throwaway copy, and runs the changed tests or,
// with none, those that reach the file. The error names what is wrong with the path or the diff.
func Patch(ctx context.Context, options Options, path string, diff []byte) (PatchResult, error) {
	in, err := scope.Read(ctx, options.forScope())
	if err != nil {
		return PatchResult{}, err
	}
	document, patched, err := in.Patched(ctx, path, diff)
	if err != nil {
		return PatchResult{}, err
	}
	change := &scope.Change{Inputs: in}
	if in.Base != "" {
		if change, err = scope.Find(ctx, in); err != nil {
			return PatchResult{}, err
		}
	}
	planned, err := plan.ForPatch(change, options.forPlan(), document, patched)
	if err != nil {
		return PatchResult{}, err
	}
	log := evidence.New(planned)
	if err := conduct(ctx, newTracker(options, log, nil), &evidence.Store{}); err != nil {
		return PatchResult{}, err
	}
	return explain.Patch(judge.OfPatch(log), log)
}
