package secret

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// spelling is one way in which code or a runner writes a secret, folded to lower case.
type spelling struct {
	name, text string
	// telling is the length that stands for as much of the secret as the constant of that name.
	telling int
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

func spellings(v value) []*spelling {
	var all []*spelling
	add := func(width float64, texts ...string) {
		for _, text := range texts {
			if text = fold(text); !slices.ContainsFunc(all, func(s *spelling) bool { return s.text == text }) {
				all = append(all, &spelling{v.name, text, int(telling * width)})
			}
		}
	}
	double := escaped(v.text)
	add(1, v.text, double, escaped(double), strings.NewReplacer(`\"`, `"`, "'", `\'`).Replace(double),
		strings.Trim(strconv.QuoteToASCII(v.text), `"`), strings.ReplaceAll(double, "$", `\$`), strings.ReplaceAll(v.text, "'", `'\''`),
		url.QueryEscape(v.text), strings.ReplaceAll(url.QueryEscape(v.text), "+", "%20"), url.PathEscape(v.text), markup.Replace(v.text))
	// Within a longer text, as in Basic authentication, a value may start at any of three places in a group.
	for skipped := range 3 {
		rest := []byte(v.text[skipped:])
		rest = rest[:len(rest)/3*3]
		add(4.0/3, base64.StdEncoding.EncodeToString(rest), base64.URLEncoding.EncodeToString(rest))
	}
	add(4.0/3, base64.StdEncoding.EncodeToString([]byte(v.text)))
	add(2, fmt.Sprintf("%x", v.text))
	add(3, fmt.Sprintf("% x", v.text))
	decimal := strings.Trim(fmt.Sprintf("%d", []byte(v.text)), "[]")
	add(3.5, decimal)
	add(4.5, strings.ReplaceAll(decimal, " ", ", "))
	add(6, strings.ReplaceAll(fmt.Sprintf("% #x", v.text), " ", ", "))
	return all
}

func escaped(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}
