package confine

import (
	"context"

	"gutcheck/internal/trial"
)

// Run is session.Run, with Result.Refused filled.
func (j *Jail) Run(ctx context.Context, session trial.Session, run trial.Run) (trial.Result, error) {
	refused := j.Watch()
	result, err := session.Run(ctx, run)
	result.Refused = refused()
	return result, err
}

// Rerun is the fast path of the session, but leaves empty each series in which something was refused.
func (j *Jail) Rerun(ctx context.Context, session trial.Session, series []trial.Rerun) ([][]trial.Outcome, error) {
	refused := j.Watch()
	outcomes, err := session.Abilities().Rerun(ctx, series)
	if err == nil && len(refused()) > 0 {
		return make([][]trial.Outcome, len(series)), nil
	}
	return outcomes, err
}
