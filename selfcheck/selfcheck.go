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

// Check is a probe.SelfCheck. It probes the planted project, and fails unless the sound test pins its fix and the
// fake one is caught. A success is remembered for this build of gutcheck and this runner installation.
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
	if err := plant(ctx, dir, baseOf(planted.Files), planted.Files, planted.Links); err != nil {
		return err
	}
	report, err := probe.Run(ctx, probe.Options{
		Dir: dir, Since: "HEAD", Runner: planted.Runner, TestCommand: planted.TestCommand, JUnitXML: planted.JUnitXML, Env: planted.Env, NoCache: true,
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
	functions, tests := report.Summary, report.TestSummary
	if functions.Functions == 2 && functions.Proven == 1 && functions.Hollow == 1 && functions.Unpinned == 1 &&
		tests.Pins == 1 && tests.Hollow == 1 && len(report.Hollow) == 1 {
		return nil
	}
	return fmt.Errorf("a planted project of two fixes, with one sound regression test and one fake, gave:%s", describe(report))
}

func describe(report probe.Report) string {
	seen := []string{"", fmt.Sprintf("%d hollow tests, %d unpinned functions", len(report.Hollow), report.Summary.Unpinned)}
	for _, test := range report.Tests {
		seen = append(seen, fmt.Sprintf("%s: %s. %s", test.Name, test.Status, test.Evidence.Detail))
	}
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
