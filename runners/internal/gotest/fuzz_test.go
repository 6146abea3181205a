package gotest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
)

func FuzzTranscript(f *testing.F) {
	f.Add("@begin 0\nnoise\n--- FAIL: TestA\n@end 0 failed 12\n@begin 1\n@end 1 passed 3\n@end 2 passed 1\n", uint8(9))
	f.Fuzz(func(t *testing.T, output string, piece uint8) {
		read := func(size int) []trial.Outcome {
			seen := &transcript{steps: make([]step, 2), clock: time.NewTimer(time.Hour)}
			for chunk := range slices.Chunk([]byte(strings.ReplaceAll(output, "@", harness.Marker)), size) {
				_, _ = seen.Write(chunk)
			}
			return seen.outcomes
		}
		whole := read(1 << 30)
		assert.LessOrEqual(t, len(whole), 2)
		assert.Equal(t, whole, read(int(piece)+1), "a pipe may cut the output anywhere")
	})
}
