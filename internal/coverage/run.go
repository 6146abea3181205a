package coverage

import (
	"context"
	"errors"

	"gutcheck/internal/proc"
)

// ErrNoTool is wrapped by a runner whose project has no coverage tool.
var ErrNoTool = errors.New("no coverage to read")

// Run is what came of running a project's tests with coverage on.
type Run struct {
	Exports []Export
	Output  string
	// Failed is set when the tests, or the tool, did not end well. The exports may still be there.
	Failed bool
}

// Do runs one command of the run. Its output is kept unless an earlier one failed, which says more.
func (r *Run) Do(ctx context.Context, launcher *proc.Launcher, command proc.Command) error {
	exit, err := launcher.Run(ctx, command)
	if !r.Failed {
		r.Output, r.Failed = exit.Output, exit.Code != 0
	}
	return err
}
