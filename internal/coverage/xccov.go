package coverage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"gutcheck/internal/text"
)

// xccovReport asks Xcode for the report of a result bundle. A plain file is taken as a saved report.
func xccovReport(ctx context.Context, bundle string) ([]byte, error) {
	if saved, err := text.ReadFile(bundle); err == nil && bytes.Contains(saved, []byte(`"targets"`)) {
		return saved, nil
	}
	if _, err := os.Stat(bundle); err != nil {
		return nil, err
	}
	bundle, _ = filepath.Abs(bundle) // so that no name reads as an option
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "xcrun", "xccov", "view", "--report", "--json", bundle)
	command.Stderr = &complaint
	report, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("xcrun is not on PATH: run this on a Mac with Xcode, or give a file saved from `xcrun xccov view --report --json`")
	case err != nil:
		return nil, fmt.Errorf("xccov could not read it (%w); test with -enableCodeCoverage YES:\n%s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return text.Decode(report), nil
}

func (r *Report) readXccov(content []byte) error {
	var document struct {
		Targets []struct {
			Files []struct {
				Path      string
				Functions []struct{ LineNumber, CoveredLines, ExecutableLines int }
			}
		}
	}
	if err := json.Unmarshal(content, &document); err != nil {
		return fmt.Errorf("it is not the JSON report of xccov: %w", err)
	}
	for _, target := range document.Targets {
		for _, file := range target.Files {
			// A closure may start on its function's line, and a file may be built into several targets.
			inTarget := NewFile()
			for _, function := range file.Functions {
				if function.CoveredLines < 0 || function.CoveredLines > function.ExecutableLines {
					return fmt.Errorf("it covers %d of %d lines in %s", function.CoveredLines, function.ExecutableLines, file.Path)
				}
				start := Place{Line: function.LineNumber}
				inTarget.Blocks[start] = inTarget.Blocks[start].Plus(Count{function.CoveredLines, function.ExecutableLines})
			}
			r.file(file.Path).Merge(inTarget)
		}
	}
	return nil
}
