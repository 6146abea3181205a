package runners

import (
	"context"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/installed"
)

// Describe puts an installation's version into words for people. It may start the programs that it names.
func Describe(ctx context.Context, installation trial.Installation) string {
	return installed.Spell(ctx, installation.Version)
}
