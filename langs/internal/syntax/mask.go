package syntax

import "regexp"

// Blank fills a part of a masked copy, and keeps its line breaks.
func Blank(text []byte, filler byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = filler
		}
	}
}

// BlankGroups fills, in masked, the groups of each match of a pattern in code, which has the same length.
func BlankGroups(masked, code []byte, pattern *regexp.Regexp, filler byte) {
	for _, groups := range pattern.FindAllSubmatchIndex(code, -1) {
		for i := 2; i < len(groups); i += 2 {
			if groups[i] >= 0 {
				Blank(masked[groups[i]:groups[i+1]], filler)
			}
		}
	}
}
