// Package probe guts each changed function and judges the tests by whether they notice.
package probe

import (
	"context"
	"errors"
)

var errNotBuilt = errors.New("the probe engine is not built yet")

// Run probes the changes. An error means that the probe could not run at all, and says what to do.
func Run(_ context.Context, _ Options) (Report, error) { return Report{}, errNotBuilt }

// Fingerprint identifies today's inputs for options.Dir and options.Since, and starts no test.
// It changes with any change to the base, source, tests, fixtures, configuration or lock files.
func Fingerprint(_ context.Context, _ Options) (string, error) { return "", errNotBuilt }
