package hooks

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"gutcheck/features/config"
	"gutcheck/hooks/internal/install"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/text"
)

// Settings merges the command line's flags over a gutcheck.toml, for a repository's root.
type Settings func(file config.File, root string) (config.Config, error)

func (s Settings) today(root string) (config.Config, error) {
	file, err := config.Find(root)
	if err != nil {
		return config.Config{}, err
	}
	return s(file, root)
}

func (s Settings) atStart(ctx context.Context, t *task.Task) (config.Config, error) {
	content, err := t.SettingsAtStart(ctx)
	if err != nil {
		return config.Config{}, err
	}
	return s(config.File{Path: filepath.Join(t.Repo.Root, task.ConfigFile), Text: string(text.Decode(content))}, t.Repo.Root)
}

// forTask returns the settings under which a task is checked. A strict task is checked under the gutcheck.toml of its
// start, so that no edit of its own can end the check. Of today's file, only what lets the check go further counts.
func (s Settings) forTask(ctx context.Context, t *task.Task) (config.Config, error) {
	today, todayErr := s.today(t.Repo.Root)
	then, thenErr := s.atStart(ctx, t)
	switch {
	case !then.Gate.Strict && !today.Gate.Strict && !t.Start.Strict:
		return today, todayErr
	case thenErr != nil && todayErr != nil:
		return today, todayErr
	case thenErr != nil: // the task has repaired the file, but may set no limit in it
		then = today
		then.Options.TimeBudget, then.Options.MaxProbes, then.Options.MaxMutants, then.Gate.Timeout, then.Gate.Tries = 0, 0, 0, 0, 0
	}
	then.Gate.Strict = true
	if todayErr == nil {
		then.Gate.RequireReport = then.Gate.RequireReport || today.Gate.RequireReport
		then.Gate.Timeout = max(timeout(then), timeout(today))
		then.Options.TimeBudget = wider(then.Options.TimeBudget, today.Options.TimeBudget)
		then.Options.MaxProbes = wider(then.Options.MaxProbes, today.Options.MaxProbes)
		then.Options.MaxMutants = wider(then.Options.MaxMutants, today.Options.MaxMutants)
	}
	return then, nil
}

func timeout(settings config.Config) time.Duration {
	return cmp.Or(settings.Gate.Timeout, install.DefaultTimeout)
}

// wider takes 0 for no limit.
func wider[T int | time.Duration](a, b T) T {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)
}
