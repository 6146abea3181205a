package catalog

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// site is a mutant with the text around it, for the rules on noise. They read text so as to serve every language,
// and a rule that cannot read a site keeps its mutant. Code is held without spaces and whole-line comments.
type site struct {
	Mutant
	// before and after are the rest of its function.
	before, after         string
	original, left, right string
}

var commentLine = regexp.MustCompile(`(?m)^[ \t]*(//|#( |$)|/\*|\* |\*/).*$`)

func bareCode(text []byte) string { return unspaced(string(commentLine.ReplaceAll(text, nil))) }

// Rules look no further, so that a huge function costs no more for each mutant than a large one.
const farthestRead = 8 << 10

func siteOf(m Mutant) site {
	content, function := m.In.Document.Content, m.In.Function.Span
	return site{
		Mutant:   m,
		before:   bareCode(content[max(function.Start, m.Span.Start-farthestRead):m.Span.Start]),
		after:    bareCode(content[m.Span.End:min(function.End, m.Span.End+farthestRead)]),
		original: unspaced(m.Original), left: unspaced(m.Left), right: unspaced(m.Right),
	}
}

// matches reports whether code fits a pattern in which $L and $R are the operands, and $M all of the original.
func (s site) matches(code, pattern string) bool {
	fill := strings.NewReplacer("$L", regexp.QuoteMeta(s.left), "$R", regexp.QuoteMeta(s.right), "$M", regexp.QuoteMeta(s.original))
	found, _ := regexp.MatchString(fill.Replace(pattern), code)
	return found
}

// branch returns the lines that are indented under a condition, and the line after them if that stands beside it.
func (s site) branch() (body, next string) {
	content := s.In.Document.Content
	depth := indentOf(string(content[bytes.LastIndexByte(content[:s.Span.Start], '\n')+1 : s.Span.Start]))
	rest := string(content[s.Span.End:min(s.In.Function.Span.End, s.Span.End+farthestRead)])
	body, rest, _ = strings.Cut(rest, "\n")
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) != "" && indentOf(line) <= depth && strings.TrimSpace(line) != "}" {
			if indentOf(line) == depth {
				next = unspaced(line)
			}
			break
		}
		body += "\n" + line
	}
	return bareCode([]byte(body)), next
}

// headers returns the lines under which the site is indented, innermost first, after the start of its own.
func (s site) headers() []string {
	above := s.linesUpToHere()
	var headers []string
	depth := farthestRead
	for i, line := range slices.Backward(above) {
		if indentOf(line) < depth && (i == len(above)-1 || strings.TrimSpace(line) != "") {
			headers, depth = append(headers, line), indentOf(line)
		}
	}
	return headers
}

// linesAbove returns the lines before the site's own, nearest first, for as long as they stand right beside it.
func (s site) linesAbove() []string {
	above := s.linesUpToHere()
	var lines []string
	for _, line := range slices.Backward(above[:len(above)-1]) {
		if indentOf(line) != indentOf(above[len(above)-1]) {
			break
		}
		lines = append(lines, unspaced(line))
	}
	return lines
}

func (s site) linesUpToHere() []string {
	return strings.Split(string(s.In.Document.Content[max(s.In.Function.Span.Start, s.Span.Start-farthestRead):s.Span.Start]), "\n")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// comments joins what is said right above a condition, and at the top of its branch.
func (s site) comments() string {
	document, said := s.In.Document, ""
	// Above a function's first line stands what is said of all of it.
	if first, _ := document.Position(s.Span.Start); first > s.In.Function.Line {
		said = document.commentsAbove(first)
	}
	line, _ := document.Position(s.Span.End)
	if s.matches(firstLine(document.Content[s.Span.End:]), `[:{]\s*$`) {
		for _, comment := range document.Comments {
			if comment.Line == line+1 && !comment.Trailing {
				said, line = said+" "+comment.Text, comment.EndLine
			}
		}
	}
	return said
}

func firstLine(text []byte) string {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return string(line)
}

// commentsAbove joins the comments that end right above a line, and any that follows its code.
func (d *Document) commentsAbove(line int) string {
	var text string
	for i, next := len(d.Comments)-1, line; i >= 0; i-- {
		if comment := d.Comments[i]; comment.Trailing && comment.Line == line || !comment.Trailing && comment.EndLine == next-1 {
			text, next = comment.Text+" "+text, comment.Line
		}
	}
	return text
}

// inSight returns a document, and those that it loads which mention a name.
func (c *Catalog) inSight(own *Document, name string) []*Document {
	documents := []*Document{own}
	loaded, _ := c.Loads(own.Path)
	for _, path := range c.Mentioning(slices.Sorted(maps.Keys(loaded)), name) {
		if document := c.Document(path); document != nil {
			documents = append(documents, document)
		}
	}
	return documents
}

func holds(outer, inner source.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}
