package coverage

import (
	"fmt"
	"strings"

	"golang.org/x/tools/cover"
)

func (r *Report) readGoProfile(content []byte) error {
	// People join profiles with cat, which repeats the mode line. Only whether a block ran matters here.
	var joined strings.Builder
	joined.WriteString("mode: set\n")
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" && !strings.HasPrefix(line, "mode:") {
			joined.WriteString(line + "\n")
		}
	}
	profiles, err := cover.ParseProfilesFromReader(strings.NewReader(joined.String()))
	if err != nil {
		return fmt.Errorf("it is not a Go cover profile: %w", err)
	}
	for _, profile := range profiles {
		for _, block := range profile.Blocks {
			file := r.file(profile.FileName)
			if block.NumStmt > 0 {
				file.addBlock(Place{block.StartLine, block.StartCol}, CountOf(block.NumStmt, block.Count > 0))
			} else { // an empty body
				file.addLine(block.StartLine, block.Count > 0)
			}
		}
	}
	return nil
}
