package report

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"gutcheck/probe"
)

// sourceLine is a line of an excerpt, with what was tried there.
type sourceLine struct {
	Number  int
	Unrun   bool
	Tokens  []token
	Values  []probe.WrongValue
	Mutants []probe.LineMutant
}

// token is a run of characters that look alike. Missed says that a line mutant of them was not killed.
type token struct {
	Text, Class string
	Missed      bool
}

// The colouring is a reading aid, so one loose pattern serves every language.
const (
	stringPattern  = `"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|\B'(?:\\.|[^'\\\n])*'\B|` + "`[^`]*`"
	keywordPattern = `\b(?:async|await|break|case|catch|class|const|continue|def|defer|elif|else|except|export|finally|fn|for|fun|func|` +
		`function|if|import|in|let|match|new|not|and|or|private|pub|public|raise|range|return|static|switch|throw|try|val|var|when|while|` +
		`with|yield|assert)\b`
	literalPattern = `\b(?:\d[\w.]*|true|false|null|nil|undefined|True|False|None)\b`
	codePatterns   = `|(?P<string>` + stringPattern + `)|(?P<keyword>` + keywordPattern + `)|(?P<literal>` + literalPattern + `)`
)

func lexerFor(file string) *regexp.Regexp {
	if path.Ext(file) == ".py" {
		return hashLexer()
	}
	return slashLexer()
}

var (
	hashLexer  = lazyPattern(`(?P<comment>#.*)` + codePatterns)
	slashLexer = lazyPattern(`(?P<comment>//.*|/\*(?s:.*?)\*/)` + codePatterns)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// excerpt returns the lines from start to endLine, with the wrong values below the first and each mutant below its own.
func (d Document) excerpt(start probe.Place, endLine int, values []probe.WrongValue, mutants []probe.LineMutant) []sourceLine {
	lines := d.lines(start.File)
	if start.Line < 1 || start.Line > len(lines) {
		return nil
	}
	lines = lines[start.Line-1 : min(len(lines), max(start.Line, endLine))]
	classes := classify(lexerFor(start.File), strings.Join(lines, "\n"))
	excerpt := make([]sourceLine, len(lines))
	for i, line := range lines {
		shown := &excerpt[i]
		shown.Number = start.Line + i
		for _, mutant := range mutants {
			if mutant.Line == shown.Number {
				shown.Mutants = append(shown.Mutants, mutant)
			}
		}
		shown.Tokens = tokenize(line, classes, shown.Mutants)
		classes = classes[min(len(classes), len(line)+1):]
	}
	excerpt[0].Values = values
	return excerpt
}

// classify gives the class of each byte of code.
func classify(lexer *regexp.Regexp, code string) []string {
	classes := make([]string, len(code))
	for _, match := range lexer.FindAllStringSubmatchIndex(code, -1) {
		for group, class := range lexer.SubexpNames() {
			for at := match[2*group]; at < match[2*group+1]; at++ {
				classes[at] = class
			}
		}
	}
	return classes
}

func tokenize(line string, classes []string, mutants []probe.LineMutant) []token {
	var tokens []token
	start, column := 0, 0
	for at := range line {
		column++
		next := token{Class: classes[at], Missed: missedAt(column, mutants)}
		if last := len(tokens) - 1; last < 0 || tokens[last].Class != next.Class || tokens[last].Missed != next.Missed {
			tokens, start = append(tokens, next), at
		}
		_, size := utf8.DecodeRuneInString(line[at:])
		tokens[len(tokens)-1].Text = line[start : at+size]
	}
	return tokens
}

func missedAt(column int, mutants []probe.LineMutant) bool {
	for _, mutant := range mutants {
		if mutant.Status != probe.MutantKilled && mutant.Column <= column && (column < mutant.EndColumn || mutant.EndLine > mutant.Line) {
			return true
		}
	}
	return false
}
