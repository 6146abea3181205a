package coverage

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gutcheck/internal/text"
)

// lcovRecord is the part of a tracefile from SF to end_of_record.
type lcovRecord struct {
	file *File
	// starts holds the lines of the functions that still wait for their count. Names may repeat.
	starts map[string][]int
}

func (r *Report) readLcov(content []byte) error {
	var record *lcovRecord
	number := 0
	for line := range strings.Lines(string(content)) {
		number++
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")) // files that were joined keep their marks
		key, value, _ := strings.Cut(line, ":")
		switch {
		case key == "SF":
			record = &lcovRecord{file: r.file(strings.TrimSpace(value)), starts: map[string][]int{}}
		case strings.HasPrefix(key, "end_of_record"):
			record = nil
		case key == "DA" && record == nil, record != nil && !record.add(key, strings.Split(value, ",")):
			return fmt.Errorf("line %d is not valid lcov: %q", number, text.Clip(line, 60))
		}
	}
	if record != nil {
		return errors.New("it is cut short, with no end_of_record after the last file")
	}
	return nil
}

// add takes one line of the record, and reports whether it is well formed.
func (r *lcovRecord) add(key string, fields []string) bool {
	if key != "DA" && key != "FN" && key != "FNDA" && key != "FNL" && key != "FNA" {
		return true
	}
	if len(fields) < 2 {
		return false
	}
	first, firstOK := lcovNumber(fields[0])
	second, secondOK := lcovNumber(fields[1])
	switch key {
	case "DA": // line, count
		r.file.addLine(int(first), second > 0)
	case "FN": // line, perhaps the last line, name
		name := strings.Join(fields[1:], ",")
		if secondOK && len(fields) > 2 {
			name = strings.Join(fields[2:], ",")
		}
		r.starts[name] = append(r.starts[name], int(first))
		return true // Node writes "undefined" for a line that it could not find
	case "FNDA": // count, name
		r.enter(strings.Join(fields[1:], ","), first > 0)
		return firstOK
	case "FNL": // index, line
		r.starts[fields[0]] = []int{int(second)}
	case "FNA": // index, count, name; an index may have several
		for _, line := range r.starts[fields[0]] {
			r.file.addEntry(line, second > 0)
		}
	}
	return firstOK && secondOK
}

func (r *lcovRecord) enter(name string, ran bool) {
	if lines := r.starts[name]; len(lines) > 0 {
		r.file.addEntry(lines[0], ran)
		r.starts[name] = lines[1:]
	}
}

// lcovNumber reads a float, since counts may pass 64 bits or have an exponent.
func lcovNumber(field string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
	return number, err == nil
}
