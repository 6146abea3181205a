package config_test

import (
	"os"
	"testing"

	"gutcheck/internal/confine"
)

// The variable is set inside a probe of this project, and may be on a developer's machine.
func TestMain(m *testing.M) {
	_ = os.Unsetenv(confine.UnconfinedEnv)
	m.Run()
}
