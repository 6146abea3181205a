package selfcheck

import (
	"bytes"
	"regexp"

	"gutcheck/internal/source"
	"gutcheck/langs"
)

// wasLine matches a planted line that ends in a comment with its text at the base.
var wasLine = regexp.MustCompile(`(?m)^([ \t]*).* (?://|#) was: (.*)$`)

// baseOf takes a planted project back to before its fixes and its tests.
func baseOf(files map[string][]byte) map[string][]byte {
	base := map[string][]byte{}
	for name, content := range files {
		switch _, role := langs.For(name); role {
		case source.TestCode:
		case source.Production:
			code, _, _ := bytes.Cut(content, []byte("\n#[test]")) // Rust's tests follow the code
			base[name] = wasLine.ReplaceAll(code, []byte("$1$2"))
		default:
			base[name] = content
		}
	}
	return base
}
