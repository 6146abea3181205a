// Package coverage reads what coverage tools export, into one form.
package coverage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"gutcheck/internal/text"
)

// Format names a kind of export. Each but V8 is also the name of its flag.
type Format string

// The formats.
const (
	Lcov      Format = "lcov"
	Cobertura Format = "cobertura"
	JaCoCo    Format = "jacoco"
	GoProfile Format = "coverprofile"
	LLVM      Format = "llvm-cov"
	XCResult  Format = "xcresult"
	V8        Format = "v8" // the folder that NODE_V8_COVERAGE names
)

// Export is one file or folder that a tool wrote.
type Export struct {
	Format Format
	Path   string
	// Dir is where the tool ran, if that is known, relative to the repository's root.
	Dir string
}

// Report is one export's content.
type Report struct {
	// Files are keyed by their paths as the tool wrote them.
	Files map[string]*File
	// Roots are the folders that the tool says relative paths start from.
	Roots []string
}

// File is what is known of one source file.
type File struct {
	// Lines says of each line that can run whether it did.
	Lines map[int]bool
	// Blocks are for tools that count larger units than lines, by where each starts.
	Blocks map[Place]Count
	// Entered says of each line on which functions start whether any of them was called.
	Entered map[int]bool
}

// Place is a position, from 1. Column is in bytes, and 0 if unknown.
type Place struct{ Line, Column int }

// Count is how many lines or statements ran, of how many.
type Count struct{ Covered, Total int }

// Plus adds two counts.
func (c Count) Plus(other Count) Count {
	return Count{c.Covered + other.Covered, c.Total + other.Total}
}

// CountOf counts units that either all ran or all did not.
func CountOf(units int, ran bool) Count {
	if ran {
		return Count{units, units}
	}
	return Count{0, units}
}

// NewFile returns a file of which nothing is known.
func NewFile() *File {
	return &File{Lines: map[int]bool{}, Blocks: map[Place]Count{}, Entered: map[int]bool{}}
}

func (r *Report) file(path string) *File {
	if r.Files[path] == nil {
		r.Files[path] = NewFile()
	}
	return r.Files[path]
}

func (f *File) addLine(line int, ran bool)  { f.Lines[line] = f.Lines[line] || ran }
func (f *File) addEntry(line int, ran bool) { f.Entered[line] = f.Entered[line] || ran }

func (f *File) addBlock(start Place, count Count) {
	if old, known := f.Blocks[start]; !known || count.Covered > old.Covered {
		f.Blocks[start] = count
	}
}

// Merge adds another run's record of the same file: what ran in either ran.
func (f *File) Merge(other *File) {
	for line, ran := range other.Lines {
		f.addLine(line, ran)
	}
	for line, ran := range other.Entered {
		f.addEntry(line, ran)
	}
	for start, count := range other.Blocks {
		f.addBlock(start, count)
	}
}

// Total counts the whole file, as the tool itself would.
func (f *File) Total() (total Count) {
	for _, count := range f.Blocks {
		total = total.Plus(count)
	}
	if len(f.Blocks) == 0 {
		for _, ran := range f.Lines {
			total = total.Plus(CountOf(1, ran))
		}
	}
	return total
}

var parsers = map[Format]func(*Report, []byte) error{
	Lcov: (*Report).readLcov, Cobertura: (*Report).readCobertura, JaCoCo: (*Report).readJaCoCo,
	GoProfile: (*Report).readGoProfile, LLVM: (*Report).readLLVM, XCResult: (*Report).readXccov,
}

// Read reads an export.
func Read(ctx context.Context, export Export) (*Report, error) {
	var content []byte
	var err error
	switch export.Format {
	case V8:
		return readV8(export.Path)
	case XCResult:
		content, err = xccovReport(ctx, export.Path)
	default:
		content, err = text.ReadFile(export.Path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--%s %s does not exist: run the tests with coverage first", export.Format, export.Path)
	}
	var report *Report
	if err == nil {
		report, err = Parse(export.Format, content)
	}
	if err != nil {
		return nil, fmt.Errorf("--%s %s: %w", export.Format, export.Path, err)
	}
	return report, nil
}

// Parse reads an export's text. For XCResult that is the JSON report of xccov.
func Parse(format Format, content []byte) (*Report, error) {
	if likely := guessFormat(content); likely != "" && likely != format {
		return nil, fmt.Errorf("it looks like another format: give it with --%s", likely)
	}
	report := &Report{Files: map[string]*File{}}
	if err := parsers[format](report, content); err != nil {
		return nil, fmt.Errorf("%w; export it again", err)
	}
	if len(report.Files) == 0 {
		return nil, errors.New("it holds no coverage: check its format, and that the tests ran")
	}
	return report, nil
}

func guessFormat(content []byte) Format {
	head := bytes.TrimSpace(content[:min(len(content), 1000)])
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case starts("TN:"), starts("SF:"):
		return Lcov
	case starts("mode:"):
		return GoProfile
	case starts("<") && bytes.Contains(head, []byte("<report")):
		return JaCoCo
	case starts("<") && bytes.Contains(head, []byte("line-rate")):
		return Cobertura
	case starts(`{"data":`):
		return LLVM
	}
	return ""
}
