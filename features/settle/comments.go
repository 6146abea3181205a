package settle

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Marker starts a comment that ignores the findings at its place.
const Marker = "gutcheck:ignore"

var markerLine = regexp.MustCompile(`(?m)^[\s*/#!]*` + Marker + `(?:[\s:]|$)(.*)`)

// Reason returns the reason that an ignore comment gives, and whether the comment is one.
func Reason(comment source.Comment) (string, bool) {
	match := markerLine.FindStringSubmatch(comment.Text)
	if match == nil {
		return "", false
	}
	return strings.Trim(match[1], " \t\r-:*"), true
}

// directive is an ignore comment, and the lines whose findings it settles.
type directive struct {
	reason         string
	line, from, to int
}

// directives reads a file's ignore comments. One above a function or test, or on its first line, covers all of
// it, as does one anywhere in a test. Any other covers its own line if it follows code, or else the next line of code.
func directives(file *source.File, content []byte) []directive {
	var found []directive
	lines := bytes.Split(content, []byte("\n"))
	for _, comment := range file.Comments {
		reason, isDirective := Reason(comment)
		if !isDirective {
			continue
		}
		first, last := comment.Line, comment.Line
		if !comment.Trailing {
			first, last = comment.EndLine+1, nextCode(file, lines, comment.EndLine+1)
		}
		d := directive{reason: reason, line: comment.Line, from: min(first, last), to: last}
		for _, function := range file.Functions {
			if first <= function.Line && function.Line <= last || signatureHolds(function, lines, first) {
				d.from, d.to = min(d.from, function.Line), max(d.to, function.EndLine)
			}
		}
		for _, test := range file.Tests {
			if test.Line <= last && comment.Line <= test.EndLine {
				d.from, d.to = min(d.from, test.Line), max(d.to, test.EndLine)
			}
		}
		found = append(found, d)
	}
	return found
}

// nextCode returns the first line from the given one that is not blank, a comment or an annotation.
func nextCode(file *source.File, lines [][]byte, line int) int {
	for ; line <= len(lines); line++ {
		commented := slices.ContainsFunc(file.Comments, func(c source.Comment) bool {
			return !c.Trailing && c.Line <= line && line <= c.EndLine
		})
		if !commented && !isPreamble(lines[line-1]) {
			break
		}
	}
	return line
}

// signatureHolds reports whether only annotations stand between a function's start and the line.
func signatureHolds(function source.Function, lines [][]byte, line int) bool {
	if line <= function.Line || line > min(function.EndLine, len(lines)) {
		return false
	}
	return !slices.ContainsFunc(lines[function.Line-1:line-1], func(text []byte) bool {
		return !isPreamble(text) && !markerLine.Match(text)
	})
}

var preamble = regexp.MustCompile(`^\s*(@[\w.]+(\(.*\))?|#\[.*\])?\s*$`)

func isPreamble(line []byte) bool { return preamble.Match(line) }
