package coverage

import (
	"encoding/json"
	"errors"
	"fmt"
)

// longestFile bounds the lines that one pair of segments can span, so that a damaged export cannot fill the memory.
const longestFile = 1 << 20

// segment is a point from which a count holds, until the next segment.
type segment struct {
	line                     int
	count                    float64
	hasCount, isEntry, isGap bool
}

func (s *segment) UnmarshalJSON(data []byte) error {
	// Old versions of LLVM write the flags as numbers, and have no isGap.
	var column int
	var hasCount, isEntry, isGap any
	if err := json.Unmarshal(data, &[]any{&s.line, &column, &s.count, &hasCount, &isEntry, &isGap}); err != nil {
		return err
	}
	if s.line < 1 || s.line > longestFile {
		return fmt.Errorf("a segment is on line %d", s.line)
	}
	isSet := func(flag any) bool { return flag == true || flag == 1.0 }
	s.hasCount, s.isEntry, s.isGap = isSet(hasCount), isSet(isEntry), isSet(isGap)
	return nil
}

type llvmFunction struct {
	Filenames []string
	// Regions hold line, column, last line, last column, count, file, expanded file and kind. The first is the body.
	Regions [][8]float64
}

func (r *Report) readLLVM(content []byte) error {
	var document struct {
		Data []struct {
			Files []struct {
				Filename string
				Segments []segment
			}
			Functions []llvmFunction
		}
	}
	if err := json.Unmarshal(content, &document); err != nil {
		return fmt.Errorf("it is not the JSON of llvm-cov export: %w", err)
	}
	for _, data := range document.Data {
		for _, file := range data.Files {
			if len(file.Segments) > 0 {
				r.file(file.Filename).addSegments(file.Segments)
			}
		}
		for _, function := range data.Functions {
			r.addLLVMFunction(function)
		}
		if len(data.Files) > 0 && len(r.Files) == 0 {
			return errors.New("it has only totals: leave out --summary-only")
		}
	}
	return nil
}

func (r *Report) addLLVMFunction(function llvmFunction) {
	if len(function.Regions) == 0 || len(function.Filenames) == 0 {
		return
	}
	file := r.file(function.Filenames[0])
	file.addEntry(int(function.Regions[0][0]), function.Regions[0][4] > 0)
	if len(file.Lines) > 0 {
		return
	}
	for _, region := range function.Regions { // with no segments, the code regions are the units
		if region[5] == 0 && region[7] == 0 {
			file.addBlock(Place{int(region[0]), int(region[1])}, CountOf(1, region[4] > 0))
		}
	}
}

// addSegments follows LLVM's own rule: a line has the highest count of the regions that start on it or reach into it.
func (f *File) addSegments(segments []segment) {
	var reaching segment
	for line := segments[0].line; len(segments) > 0; line++ {
		mapped, ran := reaching.hasCount, reaching.hasCount && reaching.count > 0
		if first := segments[0]; first.line == line && first.isEntry && !first.hasCount {
			mapped = false // a skipped region
		}
		for ; len(segments) > 0 && segments[0].line <= line; segments = segments[1:] {
			if reaching = segments[0]; reaching.hasCount && reaching.isEntry && !reaching.isGap {
				mapped, ran = true, ran || reaching.count > 0
			}
		}
		if mapped {
			f.addLine(line, ran)
		}
	}
}
