// Package crap scores each function by how complex and how little covered it is.
package crap

import (
	"context"
	"errors"
)

// ErrNoCoverage is wrapped by Measure's error when no export was given and the project has no coverage tool to run.
var ErrNoCoverage = errors.New("no coverage to read")

// Options say what to measure.
type Options struct {
	// Dir is the project's folder.
	Dir string
	// Since keeps only the functions that changed since the merge base with this ref.
	Since string
	// Threshold is the highest score that passes; 0 means 6.
	Threshold float64
	// CoverageFloor is the lowest total line coverage that passes, in percent; 0 means none.
	CoverageFloor float64
	Exclude       []string
	// Runner, BuildCommand, Env and Log are as for a probe.
	Runner, BuildCommand string
	Env                  map[string]string
	Log                  func(line string)
}

// Result is the scores.
type Result struct{}

// Passed reports whether no function is over the threshold and the coverage reaches the floor.
func (Result) Passed() bool { return false }

// Text is the table, worst first.
func (Result) Text() string { return "" }

// Measure scores the functions.
func Measure(context.Context, Options) (Result, error) { return Result{}, ErrNoCoverage }
