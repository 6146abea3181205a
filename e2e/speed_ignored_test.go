package e2e_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

// BenchmarkIgnoredBulk times the first and later probes of one function beside 200,000 ignored files and 5 GB,
// against the same project without them.
func BenchmarkIgnoredBulk(b *testing.B) {
	bare, bulky, times := newFeeProject(b, "node", 1), newFeeProject(b, "node", 1), timings{}
	bulky.Shell("printf '\n/data\n/out\n' >>.git/info/exclude; mkdir data; truncate -s 50000000 data/{1..100}")
	for i := range 200_000 {
		bulky.Write(fmt.Sprintf("out/part%d/page%d.html", i/500, i), "")
	}
	var peaks []float64
	bulky.weighed = func(megabytes float64) { peaks = append(peaks, megabytes) }
	bare.time()
	times.add("first", bulky.time())
	for b.Loop() {
		bare.edit(1)
		bulky.edit(1)
		times.add("bare", bare.time())
		times.add("bulky", bulky.time())
	}
	times.report(b)
	b.ReportMetric(times.median("bulky")/times.median("bare"), "bulky/bare")
	if runtime.GOOS == "linux" {
		b.ReportMetric(slices.Max(peaks), "peak-MB")
	}
}
