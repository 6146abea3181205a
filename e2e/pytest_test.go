package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// BenchmarkPytest compares a probe of 20 new functions, with a test each, with one plain run of those tests.
func BenchmarkPytest(b *testing.B) {
	repo := fixture.New(b, "runner: pytest\n-- base/pytest.ini --\n")
	var plain, probed time.Duration
	measure := func(round int) {
		var code, tests strings.Builder
		for i := range 20 {
			fmt.Fprintf(&code, "def scale%d(n):\n    return n * %d + %d\n", i, i, round)
			fmt.Fprintf(&tests, "def test_scale%d():\n    assert sums.scale%d(2) == %d\n", i, i, 2*i+round)
		}
		repo.Write("sums.py", code.String())
		repo.Write("test_sums.py", "import sums\n"+tests.String())
		started := time.Now()
		repo.Shell("pytest -q -p no:cacheprovider")
		plain += time.Since(started)
		started = time.Now()
		result := repo.Gutcheck("--since", "base")
		probed += time.Since(started)
		require.Contains(b, result.Stdout, "20 proven")
	}
	measure(0)
	plain, probed = 0, 0
	for round := 1; b.Loop(); round++ {
		measure(round)
	}
	b.ReportMetric(float64(probed)/float64(plain), "x-plain-run")
}
