package jvm_test

import (
	"testing"

	"gutcheck/e2e/internal/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, true) }
