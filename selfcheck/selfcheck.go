// Package selfcheck tries gutcheck on planted projects whose right verdicts are known.
package selfcheck

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/store"
	"gutcheck/probe"
)

// Check is a probe.SelfCheck. It probes the planted project, and fails unless the sound test proves its function
// and the hollow one is caught. A success is remembered for this build of gutcheck and this runner installation.
func Check(ctx context.Context, planted probe.Planted) error {
	dir := filepath.Join(store.CacheDir(), "selfcheck", fmt.Sprintf("%s-%.12s", planted.Runner, digest(planted.Version, planted.Links)))
	build := buildinfo.ID()
	passed := filepath.Join(dir+".passed", digest(build, planted))
	if exists(passed) {
		return nil
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	if exists(passed) {
		return nil
	}
	if err := plant(ctx, dir, planted.Files, planted.Links); err != nil {
		return err
	}
	report, err := probe.Run(ctx, probe.Options{
		Dir: dir, Runner: planted.Runner, TestCommand: planted.TestCommand, JUnitXML: planted.JUnitXML, Env: planted.Env, NoCache: true,
		Unconfined: planted.Unconfined,
	})
	if err == nil {
		err = judgedRight(report)
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("the self-check failed for %s, so its verdicts cannot be trusted: %w\n"+
			"Check that the runner works by itself in %s, or pass --no-self-check to go on without this check", planted.Runner, err, dir)
	case build != "":
		_ = store.Write(passed, nil) // forgetting a success only costs time
	}
	return nil
}

func judgedRight(report probe.Report) error {
	count := report.Summary
	if count.Functions == 2 && count.Proven == 1 && count.Hollow == 1 && len(report.Hollow) == 1 {
		return nil
	}
	return fmt.Errorf("a planted project with one sound test and one hollow test gave:%s", describe(report))
}

func describe(report probe.Report) string {
	seen := []string{"", fmt.Sprintf("%d hollow tests", len(report.Hollow))}
	for _, change := range report.Changes {
		seen = append(seen, strings.TrimSpace(fmt.Sprintf("%s is %s. %s", change.Function, change.Status, change.Evidence.Detail)))
	}
	for _, test := range report.Failing {
		seen = append(seen, fmt.Sprintf("%s fails: %s", test.Name, test.Message))
	}
	return strings.Join(append(seen, report.Warnings...), "\n  ")
}

func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // only texts, and maps of them
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
