package python

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"gutcheck/langs/internal/syntax"
)

var (
	// The tree's structure already holds what these tokens say.
	punctuation = set(", ; ( )")
	sameAs      = map[string]string{"expression_list": "tuple", "pattern_list": "tuple", "tuple_pattern": "tuple"}
	unquote     = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\\`, `\\`, "\r\n", "\n")
)

// digest hashes code without what a formatter changes: comments, docstrings, layout, quotes, commas and parentheses.
func digest(nodes ...*syntax.Node) string {
	var canonical strings.Builder
	for _, node := range nodes {
		writeCanonical(&canonical, node)
	}
	return textDigest(canonical.String())
}

func textDigest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

func writeCanonical(to io.Writer, n *syntax.Node) {
	switch n = unwrapped(n); {
	case n == nil, n.IsComment(), isDocstring(n), !n.Named && punctuation[n.Type]:
	case n.Is("string_start", "string_end"):
		fmt.Fprint(to, strings.Trim(strings.ToLower(n.Text()), `u'"`), "\x00")
	case n.Is("string_content", "format_specifier"):
		fmt.Fprint(to, unquote.Replace(n.Text()), "\x00")
	case n.Is("integer", "float"):
		fmt.Fprint(to, strings.ToLower(n.Text()), "\x00")
	case len(n.Children) == 0, n.Is("type_parameter") && n.Field == "type_parameters":
		fmt.Fprint(to, strings.Join(strings.Fields(n.Text()), ""), "\x00")
	default:
		kind, renamed := sameAs[n.Type]
		if !renamed {
			kind = n.Type
		}
		fmt.Fprint(to, kind, "\x01")
		for _, child := range n.Children {
			writeCanonical(to, child)
		}
		fmt.Fprint(to, "\x02")
	}
}
