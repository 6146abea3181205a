package coverage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
)

// v8Script is one script in one process. Offsets are in UTF-16 units of the code that ran.
type v8Script struct {
	URL       string
	Functions []struct {
		FunctionName string
		// Ranges start with the whole function. The rest are its blocks whose counts differ.
		Ranges []v8Range
	}
}

type v8Range struct{ StartOffset, EndOffset, Count int }

// origin ties an offset of the code that ran to the source.
type origin struct {
	offset int
	path   string
	Place
}

// readV8 reads the files that Node processes left in a folder. The scripts must still be on disk.
func readV8(folder string) (*Report, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("read Node's coverage: %w", err)
	}
	report := &Report{Files: map[string]*File{}}
	for _, entry := range entries {
		var process struct {
			Result []v8Script
			Maps   map[string]sourceMap `json:"source-map-cache"`
		}
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		if json.Unmarshal(content, &process) != nil {
			continue // the process was killed as it wrote
		}
		for _, script := range process.Result {
			path := pathOfURL(script.URL)
			if path == "" || strings.Contains(path, "/node_modules/") {
				continue
			}
			if mapped := process.Maps[script.URL]; mapped.Data.Mappings != "" {
				report.addScript(script, mapped.origins())
			} else {
				report.addScript(script, plainOrigins(path, script.length()))
			}
		}
	}
	return report, nil
}

func pathOfURL(address string) string {
	if filepath.IsAbs(address) {
		return filepath.ToSlash(address)
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if onDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(onDrive) != "" {
		return onDrive
	}
	return parsed.Path
}

func (s v8Script) ranges() (all []v8Range) {
	for _, function := range s.Functions {
		all = append(all, function.Ranges...)
	}
	return all
}

func (s v8Script) length() (length int) {
	for _, each := range s.ranges() {
		length = max(length, each.EndOffset)
	}
	return length
}

// plainOrigins gives the first character of each line. It gives none for a file that was compiled without a
// source map, which shows in its length.
func plainOrigins(path string, length int) (origins []origin) {
	content, _ := os.ReadFile(path) // a script that is gone was no source file
	offset, number := 0, 0
	for line := range strings.Lines(string(content)) {
		number++
		if strings.TrimSpace(line) != "" {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			origins = append(origins, origin{offset + indent, path, Place{Line: number}})
		}
		offset += len(utf16.Encode([]rune(line)))
	}
	const typeStripping = len("\n\n//# sourceURL=file://;") // Node appends this and the path, perhaps escaped
	if extra := length - offset; extra < -1 || extra > typeStripping+3*len(path) {
		return nil
	}
	return origins
}

// addScript counts a line as run if its first token was. The origins are in order of offset.
func (r *Report) addScript(script v8Script, origins []origin) {
	ran := make([]bool, script.length())
	ranges := script.ranges()
	slices.SortStableFunc(ranges, func(a, b v8Range) int { return (b.EndOffset - b.StartOffset) - (a.EndOffset - a.StartOffset) })
	for _, each := range ranges {
		for offset := max(0, each.StartOffset); offset < each.EndOffset; offset++ {
			ran[offset] = each.Count > 0
		}
	}
	firsts := map[origin]origin{}
	for _, each := range origins {
		line := origin{path: each.path, Place: Place{Line: each.Line}}
		if first, seen := firsts[line]; each.offset < len(ran) && (!seen || each.Column < first.Column) {
			firsts[line] = each
		}
	}
	for _, first := range firsts {
		r.file(first.path).addLine(first.Line, ran[first.offset])
	}
	for i, function := range script.Functions {
		if len(function.Ranges) == 0 || i == 0 && function.FunctionName == "" { // the script itself
			continue
		}
		whole := function.Ranges[0]
		at, exact := slices.BinarySearchFunc(origins, whole.StartOffset, func(o origin, offset int) int { return cmp.Compare(o.offset, offset) })
		// A compiler's own helpers have no origin of their own. Without a source map, only lines have one.
		if !exact && at > 0 && origins[at-1].Column == 0 {
			at, exact = at-1, true
		}
		if exact {
			r.file(origins[at].path).addEntry(origins[at].Line, whole.Count > 0)
		}
	}
}
