package jvm_test

import (
	"testing"

	"gutcheck/internal/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, true) }
