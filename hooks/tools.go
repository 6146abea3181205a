package hooks

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"gutcheck/features/check"
	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/hooks/internal/decide"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/git"
	"gutcheck/probe"
)

type taskInput struct {
	Directory string `json:"directory,omitempty" jsonschema:"A folder of the work tree to check. By default, the one that the server started in."`
}

type findingInput struct {
	ID string `json:"id" jsonschema:"The finding's id, from its card."`
	taskInput
}

type explanation struct {
	ID   string `json:"id"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Receipt repeats the text, since some clients show only the data.
	Receipt string `json:"receipt"`
}

type verification struct {
	ID       string `json:"id"`
	Repaired bool   `json:"repaired"`
	Detail   string `json:"detail"`
}

// gate picks the task of a call: the one that a person opened, or else the server's.
func (s Server) gate(ctx context.Context, in taskInput, progress func(string)) (Gate, git.Repo, error) {
	dir := in.Directory
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(cmp.Or(s.Dir, "."), dir)
	}
	repo, err := git.Open(ctx, dir)
	gate := Gate{Settings: func(file config.File, root string) (config.Config, error) {
		settings, err := s.Settings(file, root)
		settings.Options.Progress = progress
		return settings, err
	}}
	if err == nil && !gate.IsOpen(repo) {
		gate.Session = s.session
	}
	return gate, repo, err
}

func (s Server) checkTask(ctx context.Context, in taskInput, progress func(string)) (string, decide.Verdict, error) {
	const longest = 30_000 // clients cut a long result, or refuse it
	gate, repo, err := s.gate(ctx, in, progress)
	if err != nil {
		return "", decide.Verdict{}, err
	}
	verdict, err := gate.verdict(ctx, repo.Root)
	return verdict.Cards(longest), verdict, err
}

// options are those under which the task is checked.
func (s Server) options(ctx context.Context, in taskInput, progress func(string)) (probe.Options, error) {
	gate, repo, err := s.gate(ctx, in, progress)
	if err != nil {
		return probe.Options{}, err
	}
	t, err := task.Load(ctx, repo, gate.Session)
	if err != nil {
		return probe.Options{}, err
	}
	settings, err := gate.Settings.forTask(ctx, t)
	if err != nil {
		return probe.Options{}, err
	}
	atStart, _ := gate.Settings.atStart(ctx, t) // a file that could not be read allowed nothing
	settings.AllowOnly(atStart)
	settings.Options.Dir, settings.Options.Since = repo.Root, t.Base.Commit
	return settings.Options, nil
}

func (s Server) explainFinding(ctx context.Context, in findingInput, progress func(string)) (string, explanation, error) {
	options, err := s.options(ctx, in.taskInput, progress)
	if err != nil {
		return "", explanation{}, err
	}
	found, err := probe.Locate(ctx, options, in.ID)
	if err != nil {
		return "", explanation{}, err
	}
	options.Focus, options.Lines = found.Place, found.Kind == probe.FoundMutant
	result, err := check.Run(ctx, options)
	if err != nil {
		return "", explanation{}, err
	}
	var receipt strings.Builder
	err = report.Explain(&receipt, result, report.Style{})
	words := strings.TrimSpace(receipt.String())
	return words, explanation{in.ID, found.File, found.Line, words}, err
}

func (s Server) verifyRepair(ctx context.Context, in findingInput, progress func(string)) (string, verification, error) {
	options, err := s.options(ctx, in.taskInput, progress)
	if err != nil {
		return "", verification{}, err
	}
	result, err := check.Verify(ctx, options, in.ID)
	return result.Text, verification{in.ID, result.Fixed, result.Text}, err
}
