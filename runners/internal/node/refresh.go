package node

import (
	"context"

	"gutcheck/internal/jsruntime"
	"gutcheck/internal/trial"
)

// refresh keeps the warm processes, which forget the changed files with their next job, as they do in watch mode.
func (s *session) refresh(ctx context.Context, changed, rewritten []string) error {
	if _, err := jsruntime.Ensure(s.suites[0].workspace.Root); err != nil {
		return err
	}
	for _, each := range s.suites {
		each.workspace.Guarded, each.rewrites = rewritten, append(each.rewrites, changed)
	}
	err := s.buildAgain(ctx)
	if s.isRefreshed = true; s.built {
		s.restart()
	}
	return err
}

// runRefreshed tries new processes for a file that does not load, since an old one may know of files that are gone.
func (s *session) runRefreshed(ctx context.Context, run trial.Run) (trial.Result, error) {
	result, err := s.runOnce(ctx, run)
	if !s.isRefreshed || run.Fresh || ctx.Err() != nil || (err == nil && len(result.Broken) == 0) {
		return result, err
	}
	s.restart()
	return s.runOnce(ctx, run)
}

func (s *session) restart() {
	s.Close()
	s.isRefreshed = false
}
