package lab

import (
	"context"
	"slices"
	"sync"

	"gutcheck/probe/internal/evidence"
)

// carryOutWithFolders begins again, with more in the copy, if a run with no mutant needs more of a large ignored folder than a link.
func (l *Lab) carryOutWithFolders(ctx context.Context, requests []evidence.Request, left evidence.Batch) ([]evidence.Entry, error) {
	unmutated := slices.Contains([]evidence.Kind{evidence.Instrument, evidence.Open, evidence.Baseline}, requests[0].Kind)
	for {
		refused := l.jail.Watch()
		l.openTogether(ctx, left)
		entries, err := l.carryOut(ctx, requests, left.Guards)
		if !unmutated || ctx.Err() != nil || !l.copy.Use(refused(), sync.OnceValue(func() []string { return l.failureTexts(entries, err) })) {
			return entries, err
		}
		l.loaded = nil
	}
}

// failureTexts returns what the runner said of each failure, and the text of its test file.
func (l *Lab) failureTexts(entries []evidence.Entry, err error) (texts []string) {
	files := map[string]bool{}
	if err != nil {
		texts = append(texts, err.Error())
	}
	for _, e := range entries {
		texts = append(texts, e.Failure)
		for file, message := range e.Result.Broken {
			texts, files[file] = append(texts, message), true
		}
		for _, test := range e.Result.Tests {
			if test.Status.Red() {
				texts, files[test.ID.File] = append(texts, test.Message), true
			}
		}
	}
	for file := range files {
		texts = append(texts, string(l.plan.Catalog.Tree.Read(file)))
	}
	return texts
}
