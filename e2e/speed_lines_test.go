package e2e_test

import (
	"encoding/json"
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

var peerMutants = flag.Int("peer-mutants", 140, "how many mutants the -peer command makes in BenchmarkLineMutants")

// BenchmarkLineMutants times every mutant of 20 functions whose tests take both branches and miss the boundary.
func BenchmarkLineMutants(b *testing.B) {
	for runner, c := range map[string]struct{ source, tests, otherBranch string }{
		"vitest": {"src/fees.js", "test/fees.test.js", `s/expect\((fee[0-9]+)\(100.*/& expect(\1(2e9)).toBe(4e9);/`},
		"pytest": {"fees.py", "test_fees.py", `s/assert (fee[0-9]+)\(100.*/&; assert \1(2e9) == 4e9/`},
	} {
		newProject := func(b *testing.B) *feeProject {
			p := newFeeProject(b, runner, 20)
			p.Shell("sed -E -i '" + c.otherBranch + "' " + c.tests)
			return p
		}
		b.Run(runner, func(b *testing.B) {
			p, times := newProject(b), timings{}
			p.timeMutants(c.source)
			for b.Loop() {
				times.add("mutant", p.timeMutants(c.source))
				if *peer != "" { // in a project of its own, since it may keep results there
					times.add("peer-mutant", newProject(b).timePeer()/time.Duration(*peerMutants))
				}
			}
			times.report(b)
			if *peer != "" {
				b.ReportMetric(times.median("mutant")/times.median("peer-mutant"), "probe/peer")
			}
		})
	}
}

// timeMutants returns the time for each mutant of a file, and requires that all but the boundaries are killed.
func (p *feeProject) timeMutants(file string) time.Duration {
	started := time.Now()
	result := fixture.Finish(p.b, p.Command("--file", file, "--json", "--no-cache"))
	elapsed := time.Since(started)
	var report probe.Report
	require.NoError(p.b, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	require.Equal(p.b, [2]int{len(p.fees), report.Score.Total - len(p.fees)}, [2]int{report.Score.Survived, report.Score.Killed})
	return elapsed / time.Duration(report.Score.Total)
}
