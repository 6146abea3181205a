package kotlin

import (
	"bytes"

	"gutcheck/langs/internal/syntax"
)

// lexer finds the comments and literals of a file.
type lexer struct {
	text []byte
	// masked loses the dollars of a string with a prefix of dollars; code loses all comments and literals.
	masked, code []byte
	at           int
	// templates counts the string templates around at, and tooDeep is set once they were more than mostTemplates.
	templates int
	tooDeep   bool
}

// mostTemplates keeps clear of 1,024 strings within strings, at which the grammar aborts the process.
const mostTemplates = 500

func (l *lexer) run() []byte {
	for l.at < len(l.text) {
		start := l.at
		if filler := l.token(); filler != 0 {
			syntax.Blank(l.code[start:l.at], filler)
		}
	}
	return l.code
}

func (l *lexer) take(prefix string) bool {
	found := bytes.HasPrefix(l.text[l.at:], []byte(prefix))
	if found {
		l.at += len(prefix)
	}
	return found
}

func (l *lexer) skip(count int) { l.at = min(l.at+count, len(l.text)) }

// token moves past a comment, a literal or one other byte, and returns what should stand for the first two in code.
func (l *lexer) token() byte {
	start := l.at
	switch {
	case l.take("//"):
		l.until("\n")
		return '\n'
	case l.take("/*"):
		l.comment()
		return '\t'
	case l.take("`"):
		l.until("`")
	case l.take("'"):
		if l.take(`\`) {
			l.skip(1)
		}
		l.until("'")
	case l.take("$$"):
		l.at = len(l.text) - len(bytes.TrimLeft(l.text[l.at:], "$"))
		if l.text[min(l.at, len(l.text)-1)] == '"' {
			l.literal(false)
			copy(l.masked[start:], bytes.ReplaceAll(l.text[start:l.at], []byte("$"), []byte(" ")))
		}
	case l.text[l.at] == '"':
		l.literal(true)
	default:
		l.at++
		return 0
	}
	return '_'
}

func (l *lexer) until(end string) {
	for l.at < len(l.text) && !l.take(end) {
		l.at++
	}
}

func (l *lexer) comment() {
	for depth := 1; depth > 0 && l.at < len(l.text); {
		switch {
		case l.take("*/"):
			depth--
		case l.take("/*"):
			depth++
		default:
			l.at++
		}
	}
}

func (l *lexer) literal(templates bool) {
	quote := `"`
	if bytes.HasPrefix(l.text[l.at:], []byte(`"""`)) {
		quote = `"""`
	}
	for l.take(quote); l.at < len(l.text) && !l.take(quote); {
		switch {
		case templates && l.take("${"):
			l.template()
		case quote == `"` && l.take(`\`):
			l.skip(1)
		default:
			l.at++
		}
	}
	// A raw string may end with quotes of its own.
	if quote != `"` {
		l.at = len(l.text) - len(bytes.TrimLeft(l.text[l.at:], `"`))
	}
}

func (l *lexer) template() {
	if l.templates == mostTemplates {
		l.at, l.tooDeep = len(l.text), true
	}
	l.templates++
	defer func() { l.templates-- }()
	for depth := 1; depth > 0 && l.at < len(l.text); {
		switch {
		case l.take("}"):
			depth--
		case l.take("{"):
			depth++
		default:
			l.token()
		}
	}
}
