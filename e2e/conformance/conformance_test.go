package conformance_test

import (
	"testing"

	"gutcheck/e2e/internal/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, false) }
