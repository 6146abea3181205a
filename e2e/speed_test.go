package e2e_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

var peer = flag.String("peer", "", "a shell command to time beside gutcheck in each benchmark project, whose base commit is tagged base")

// feeProject is a project of small functions with a test each, from a template in testdata/speed.
type feeProject struct {
	*fixture.Repo
	b        testing.TB
	template *template.Template
	fees     []fee
	// weighed, if set, is told the peak memory of each probe's own process.
	weighed func(megabytes float64)
}

type fee struct{ N, Limit, Want int }

func newFeeProject(b testing.TB, runner string, functions int) *feeProject {
	b.Helper()
	parsed, err := template.ParseFiles(filepath.Join("testdata", "speed", runner+".txtar"))
	require.NoError(b, err)
	p := &feeProject{b: b, template: parsed}
	// Numbers of one length, since a tool that selects tests by name skips fee1 when there is a fee10.
	for n := 101; n <= 100+functions; n++ {
		// A limit that no earlier run had, so that no build cache knows the code.
		p.fees = append(p.fees, fee{N: n, Limit: 1000 + int(time.Now().UnixMilli()%1e9), Want: 100 + n})
	}
	p.Repo = fixture.New(b, p.render())
	return p
}

func (p *feeProject) render() string {
	var archive strings.Builder
	require.NoError(p.b, p.template.Execute(&archive, map[string]any{"Functions": p.fees}))
	return archive.String()
}

// edit changes the first count functions, in a way that their tests accept.
func (p *feeProject) edit(count int) {
	for i := range count {
		p.fees[i].Limit++
	}
	for _, file := range txtar.Parse([]byte(p.render())).Files {
		if !strings.HasPrefix(file.Name, "base/") && p.Read(file.Name) != string(file.Data) {
			p.Write(file.Name, string(file.Data))
		}
	}
}

// probe requires every function to be proven, so that a probe that gave up cannot pass for a fast one.
func (p *feeProject) probe(flags ...string) (probe.Report, time.Duration) {
	cmd := p.Command(append([]string{"--since", "base", "--json"}, flags...)...)
	started := time.Now()
	result := p.finish(cmd)
	elapsed := time.Since(started)
	var report probe.Report
	require.NoError(p.b, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	require.Equal(p.b, len(p.fees), report.Summary.Proven, result.Stdout)
	return report, elapsed
}

func (p *feeProject) finish(cmd *exec.Cmd) fixture.Result {
	if p.weighed == nil {
		return fixture.Finish(p.b, cmd)
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(p.b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for peak, ticks := 0.0, time.Tick(10*time.Millisecond); ; {
		select {
		case <-ticks:
			peak = max(peak, peakMegabytes(cmd.Process.Pid))
		case err := <-ended:
			require.NoError(p.b, err, stderr.String())
			p.weighed(peak)
			return fixture.Result{Stdout: stdout.String(), Stderr: stderr.String()}
		}
	}
}

// peakMegabytes is the most that a live process has had resident, or 0 without /proc. What wait reports of
// an ended one would count its children too.
func peakMegabytes(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(line, &kibibytes)
	return kibibytes * 1024 / 1e6
}

func (p *feeProject) time(flags ...string) time.Duration {
	_, elapsed := p.probe(flags...)
	return elapsed
}

func (p *feeProject) timeFloor() time.Duration {
	started := time.Now()
	p.Shell(p.Header["floor"][0])
	return time.Since(started)
}

// timePeer ignores the exit code, which other tools use for their findings.
func (p *feeProject) timePeer() time.Duration {
	cmd := exec.CommandContext(p.b.Context(), "bash", "-c", *peer)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	started := time.Now()
	result := fixture.Finish(p.b, cmd)
	elapsed := time.Since(started)
	p.b.Logf("the peer exited with %d: %.600s", result.Code, result.Stdout+result.Stderr)
	return elapsed
}

type timings map[string][]time.Duration

func (t timings) add(name string, elapsed time.Duration) { t[name] = append(t[name], elapsed) }

func (t timings) median(name string) float64 {
	return slices.Sorted(slices.Values(t[name]))[len(t[name])/2].Seconds()
}

func (t timings) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for name := range t {
		b.ReportMetric(t.median(name), name+"-s")
	}
}

func eachRunner(b *testing.B, run func(b *testing.B, runner string)) {
	templates, err := os.ReadDir(filepath.Join("testdata", "speed"))
	require.NoError(b, err)
	for _, file := range templates {
		runner := strings.TrimSuffix(file.Name(), ".txtar")
		b.Run(runner, func(b *testing.B) { run(b, runner) })
	}
}

// BenchmarkTwentyFunctions times a new diff in a repository that was probed before, beside one plain run of its tests.
func BenchmarkTwentyFunctions(b *testing.B) {
	eachRunner(b, func(b *testing.B, runner string) {
		p, times := newFeeProject(b, runner, 20), timings{}
		p.timeFloor()
		p.time()
		for b.Loop() {
			p.edit(20)
			times.add("floor", p.timeFloor())
			times.add("probe", p.time())
			times.add("repeat", p.time())
			p.edit(1)
			times.add("one-edit", p.time())
		}
		if *peer != "" {
			times.add("peer", p.timePeer())
			b.ReportMetric(times.median("peer")/times.median("probe"), "peer/probe")
		}
		times.report(b)
		b.ReportMetric(times.median("probe")/times.median("floor"), "probe/floor")
	})
}

// commitWrongFees makes a base in which each function and its test have another result than in the working tree.
func (p *feeProject) commitWrongFees() {
	right := slices.Clone(p.fees)
	for i := range p.fees {
		p.fees[i].Limit, p.fees[i].Want = 50, 200
	}
	p.edit(0)
	p.Shell("git add -A && git -c gc.auto=0 commit -q -m fees && git tag -f base")
	p.fees = right
}

// timePinned requires every function's edit to be pinned, and every test to pin one.
func (p *feeProject) timePinned() time.Duration {
	report, elapsed := p.probe()
	for _, row := range report.Changes {
		require.Equal(p.b, new(true), row.ChangePinned, row.Function)
	}
	require.Len(p.b, report.Tests, len(p.fees))
	for _, row := range report.Tests {
		require.EqualValues(p.b, "pins", row.Status, row.Name)
	}
	return elapsed
}

// BenchmarkTwentyEditedFunctions times a diff that edits each function and its test, beside one plain run of those tests.
func BenchmarkTwentyEditedFunctions(b *testing.B) {
	eachRunner(b, func(b *testing.B, runner string) {
		p, times := newFeeProject(b, runner, 20), timings{}
		p.commitWrongFees()
		p.edit(20)
		p.timeFloor()
		p.timePinned()
		for b.Loop() {
			p.edit(20)
			times.add("floor", p.timeFloor())
			times.add("probe", p.timePinned())
		}
		times.report(b)
		b.ReportMetric(times.median("probe")/times.median("floor"), "probe/floor")
	})
}

// BenchmarkTwoHundredFunctions compares a diff of 200 functions with one of 20.
func BenchmarkTwoHundredFunctions(b *testing.B) {
	eachRunner(b, func(b *testing.B, runner string) {
		small, large, times := newFeeProject(b, runner, 20), newFeeProject(b, runner, 200), timings{}
		small.time()
		large.time()
		for b.Loop() {
			small.edit(20)
			large.edit(200)
			times.add("20", small.time())
			times.add("200", large.time())
		}
		times.report(b)
		b.ReportMetric(times.median("200")/times.median("20"), "200/20")
	})
}

// addBulk commits 50,000 source files, and installs 1,000 more packages of 30 files each.
func (p *feeProject) addBulk() {
	for i := range 50_000 {
		p.Write(fmt.Sprintf("lib/part%d/module%d.js", i/100, i), fmt.Sprintf("export function helper%d(x) {\n  return x + %d;\n}\n", i, i))
	}
	for i := range 1000 {
		p.Write(fmt.Sprintf("node_modules/package%d/package.json", i), fmt.Sprintf(`{"name": "package%d", "version": "1.0.0"}`, i))
		for j := range 29 {
			p.Write(fmt.Sprintf("node_modules/package%d/lib/module%d.js", i, j), "module.exports = {};\n")
		}
	}
	// Neither git nor gutcheck trusts the time stamp of a file that was just written.
	p.Shell("sleep 2 && git -c gc.auto=0 add lib && git -c gc.auto=0 commit -q -m library && git tag -f base")
}

// BenchmarkLargeRepository times a diff of one function among 50,000 source files and a large node_modules.
// On Linux it also gives the peak memory of gutcheck's own process, in the first probe and in the later ones.
func BenchmarkLargeRepository(b *testing.B) {
	p, times := newFeeProject(b, "vitest", 1), timings{}
	var peaks []float64
	p.weighed = func(megabytes float64) { peaks = append(peaks, megabytes) }
	p.addBulk()
	p.timeFloor()
	p.time()
	for b.Loop() {
		p.edit(1)
		times.add("floor", p.timeFloor())
		times.add("probe", p.time())
	}
	times.report(b)
	b.ReportMetric(times.median("probe")-times.median("floor"), "added-s")
	if runtime.GOOS == "linux" {
		b.ReportMetric(peaks[0], "first-peak-MB")
		b.ReportMetric(slices.Max(peaks[1:]), "peak-MB")
	}
}
