package kotlin

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"gutcheck/langs/internal/syntax"
)

// rewrites turn what the grammar cannot parse into something that it can. Each fills the group of its pattern.
var rewrites = []struct {
	pattern *regexp.Regexp
	filler  byte
}{
	// Newer syntax: open ranges, functional interfaces, context parameters, and guards in when.
	{regexp.MustCompile(`\.\.(<)`), ' '},
	{regexp.MustCompile(`\b(fun)\s+interface\b`), ' '},
	{regexp.MustCompile(`(?m)^\s*(context\([^\n]*?\))\s*(?:[@\w]+\s+)*(?:fun|val|var)\b`), ' '},
	{regexp.MustCompile(`(?m)(?:^|[{;])[ \t]*(?:!?is [\w.<>*?, ]+?|[\w.]+)[ \t]+(if\b[^\n{]*?)->`), ' '},
	// Type arguments before "::", a modifier of a companion or constructor, and a nested class as the receiver of a function type.
	{regexp.MustCompile(`\w(<[\w<>*?,. ]*>)::`), ' '},
	{regexp.MustCompile(`\b(public|internal|protected|private|actual) +(?:companion|constructor)\b`), ' '},
	{regexp.MustCompile(`((?:\w+\.)+)\w+(?:<[\w<>*?,. ]*>)?\.\(`), 'z'},
	// A modifier that is used as a name.
	{regexp.MustCompile(`\b(annotation|enum|sealed|open|final|abstract|override|operator|infix|external|internal|public|private|` +
		`protected|const|suspend|inline|out|vararg|companion|constructor|init)\b *[-+*/.,)\]=?!\[]`), 'z'},
}

// closingBrace matches, in its group, the space before a brace that ends a line's last statement or member.
// The grammar wants a semicolon after a member there.
var closingBrace = regexp.MustCompile(`[^\s{;,]( ) *\}`)

// misreadWord matches the words before which the parser, on the watch for "else" and "import", ends a statement.
var (
	misreadWord       = regexp.MustCompile(`\b(e|import)\w*`)
	keywordsLikeThose = []string{"else", "enum", "expect", "external", "import"}
)

// topLevelAnnotation ends where its arguments start, which the grammar may take for an expression in parentheses.
var topLevelAnnotation = regexp.MustCompile(`(?m)^(?:@[\w.]+ +)*@[\w.]+\(`)

// closing returns the offset after the parenthesis that closes the one before start.
func closing(code []byte, start int) int {
	for at, depth := start, 1; at < len(code); at++ {
		if depth += bytes.Count(code[at:at+1], []byte("(")) - bytes.Count(code[at:at+1], []byte(")")); depth == 0 {
			return at + 1
		}
	}
	return start
}

// mask returns a copy of the content, of the same length, that the grammar can parse.
func mask(content []byte) ([]byte, error) {
	masked := bytes.Clone(content)
	tokens := lexer{text: content, masked: masked, code: bytes.Clone(content)}
	code := tokens.run()
	if tokens.tooDeep {
		return nil, fmt.Errorf("its string templates nest more than %d deep", mostTemplates)
	}
	for _, rewrite := range rewrites {
		syntax.BlankGroups(masked, code, rewrite.pattern, rewrite.filler)
	}
	for _, word := range misreadWord.FindAllIndex(code, -1) {
		if !slices.Contains(keywordsLikeThose, string(code[word[0]:word[1]])) {
			masked[word[0]] = 'z'
		}
	}
	for _, match := range topLevelAnnotation.FindAllIndex(code, -1) {
		syntax.Blank(masked[match[1]-1:closing(code, match[1])], ' ')
	}
	for start := 0; ; {
		match := closingBrace.FindSubmatchIndex(code[start:])
		if match == nil {
			return masked, nil
		}
		if at := start + match[2]; !bytes.HasSuffix(code[:at], []byte("->")) && content[at] == ' ' {
			masked[at] = ';'
		}
		start += match[1] - 1
	}
}
