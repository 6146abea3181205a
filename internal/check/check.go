// Package check is the one door through which commands and hooks probe: it adds to the probe the decisions that
// people have recorded about findings, and keeps the last whole report for the gate.
package check

import (
	"context"

	"gutcheck/probe"
)

// Run probes the changes and marks the findings that are settled. An error means that the probe could not run.
func Run(ctx context.Context, options probe.Options) (probe.Report, error) {
	return probe.Run(ctx, options)
}
