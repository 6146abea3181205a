package cargo

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

func FuzzHarnessOutput(f *testing.F) {
	f.Add("---- a stdout ----\nthread 'a' (7) panicked at src/lib.rs:3:5:\nassertion failed\n\nfailures:\n a\ntest result: ok. 1 passed; 0 failed; 0 ignored")
	f.Fuzz(func(t *testing.T, printed string) {
		exit := proc.Exit{Code: 101, Output: printed + "\ntest result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured"}
		assert.Equal(t, trial.Crashed, (&testCase{filter: "a"}).status(exit), "nothing that a test prints outweighs the harness")
		assert.LessOrEqual(t, len(failureText(exit.Output)), len(exit.Output))
	})
}
