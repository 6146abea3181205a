// Package crap scores each function by how complex and how little covered it is.
package crap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gutcheck/internal/coverage"
)

// DefaultThreshold lets a function with no coverage have one branch, and a fully covered one five.
const DefaultThreshold = 6

// ErrNoCoverage is wrapped by Measure's error when no export was given and the project has no coverage tool to run.
var ErrNoCoverage = coverage.ErrNoTool

// Options say what to measure.
type Options struct {
	// Dir is the project's folder, from which files are shown.
	Dir string
	// Paths are the folders or files to score, absolute or from the current folder; none means Dir.
	Paths []string
	// Since keeps only the functions that changed since the merge base with this ref.
	Since string
	// Exports are merged. With none, the tests are run in the copy with their runner's own coverage.
	Exports []coverage.Export
	// Threshold is the highest score that passes; 0 means DefaultThreshold.
	Threshold float64
	// CoverageFloor is the lowest total coverage that passes, in percent; 0 means none.
	CoverageFloor float64
	Exclude       []string
	// Runner, BuildCommand, Env, Log and Progress are as for a probe.
	Runner, BuildCommand string
	Env                  map[string]string
	AllowWrite           []string
	Log, Progress        func(line string)
}

// Measure scores the functions.
func Measure(ctx context.Context, options Options) (Result, error) {
	result := Result{Threshold: cmp.Or(options.Threshold, DefaultThreshold), CoverageFloor: options.CoverageFloor, Functions: []Score{}}
	if !(result.Threshold >= 1) || math.IsInf(result.Threshold, 0) {
		return result, fmt.Errorf("the threshold is %v: give a number from 1, which is the lowest score", result.Threshold)
	}
	if !(result.CoverageFloor >= 0 && result.CoverageFloor <= 100) {
		return result, fmt.Errorf("the coverage floor is %v: give a percentage from 0 to 100", result.CoverageFloor)
	}
	m, err := newMeasurement(ctx, options)
	if err != nil {
		return result, err
	}
	files, err := m.sourceFiles(ctx)
	if err != nil {
		return result, err
	}
	switch {
	case len(files) == 0 && options.Since == "":
		err = errors.New("found no function to score: give a folder with production code in a language that gutcheck reads")
	case len(options.Exports) > 0:
		err = m.readExports(ctx)
	case len(files) > 0:
		err = m.runTests(ctx, files)
	}
	if err != nil {
		return result, err
	}
	for _, file := range files {
		result.Functions = append(result.Functions, m.score(file, result.Threshold)...)
	}
	slices.SortStableFunc(result.Functions, func(a, b Score) int { return cmp.Compare(b.Crap, a.Crap) })
	result.Coverage, result.Warnings = m.total(), m.warnings
	return result, nil
}
