package difference

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/langs/catalog"
)

// Only the result, the receiver and the arguments are compared. This reads a function as text for anything else that
// it may do, and errs towards finding it.

const member = `(?:\??\.[\w$#]+|\[[^\]\n]*\])*`

var (
	prose = regexp.MustCompile(`(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?s:/\*.*?\*/)|(?m:(?:^|\s)(?://|#) .*$)`)
	// acts matches a call or an assignment, and gives the name that it starts with. It passes over the methods of other values.
	acts = regexp.MustCompile(`(?m)\.[\w$]+|\b(new )?([A-Za-z_$][\w$]*)` + member + `\(|` +
		`(?:^|[;{)] )[ \t]*(?:delete |del )?\*?([A-Za-z_$][\w$]*)` + member + `(?: ?[-+*/|&?]*=[^=>]|\+\+|--| <- )`)
	harmless = regexp.MustCompile(`^(?:if|for|while|switch|catch|return|function|func|async|not|and|or|in|this|super|constructor|_|` +
		`Math|Object|Array|String|Number|Boolean|BigInt|JSON|Symbol|RegExp|Date|parse(?:Int|Float)|is(?:NaN|Finite)|(?:en|de)codeURI(?:Component)?|` +
		`len|min|max|sum|abs|round|sorted|reversed|range|enumerate|zip|map|filter|any|all|isinstance|divmod|ord|chr|repr|format|next|iter|type|getattr|hasattr|` +
		`str|bool|list|dict|set|tuple|frozenset|re|math|itertools|Decimal|timedelta|date|datetime|` +
		`u?int\d*|float\d*|string|byte|rune|append|make|new|cap|copy|delete|panic|strings|strconv|bytes|unicode|utf8|slices|maps|sort|cmp|errors|fmt|regexp|` +
		`\w*(?:Error|Exception))$`)
	reachesOut = regexp.MustCompile(`(?m)^\s*(?:global|nonlocal|with|go) |\bawait |Math\.random|fmt\.F?[Pp]rint|\bprocess\.|\.objects\.|` +
		`(?i:\.(?:save|commit|write|send|emit|publish|exec(?:ute|context)|query\w*|post|log|info|warn|debug|dispatch\w*)\()`)
	patternCall = regexp.MustCompile(`\b[\w$]+\.(?:test|match|search|sub|fullmatch|MatchString|Find\w*String\w*|ReplaceAllString|includes|has)\(`)
)

// hasOtherEffects looks at some versions of a function, and at the functions of its file that they call.
func hasOtherEffects(document *catalog.Document, versions []string) bool {
	texts, helpers := slices.Clone(versions), map[string][]string{}
	for i, f := range document.Functions {
		helpers[f.Name] = append(helpers[f.Name], textOf(document.Content, &document.Functions[i]))
	}
	for at := 0; at < len(texts); at++ {
		code := prose.ReplaceAllString(texts[at], `""`)
		isForeign := func(match []string) bool {
			called, assigned := match[2], match[3]
			name := called + assigned
			return name != "" && match[1] == "" && helpers[called] == nil && !harmless.MatchString(name) && !declares(code, name, document.Language.Name())
		}
		if reachesOut.MatchString(code) || slices.ContainsFunc(acts.FindAllStringSubmatch(patternCall.ReplaceAllString(code, "("), -1), isForeign) {
			return true
		}
		for _, name := range word.FindAllString(code, -1) {
			texts = list.Distinct(append(texts, helpers[name]...))
		}
	}
	return false
}

func declares(function, name, language string) bool {
	pattern := `\A(?:\s*@.*\n)*[^(\n]*(?:\([^)]*\) \w+(?:\[.*\])?)?\([^)]*\bNAME\b|\A(?:async )?NAME =>|\b(?:let|const|var|for|as|lambda)\b[^=\n:]*\bNAME\b|` +
		`\bNAME(?:, \w+)* :=|\bNAME(?:, \w+)*\)? =>|\A.*\) \([^)]*\bNAME\b`
	if language == "python" {
		pattern += `|(?m:^\s*(?:\w+, )*NAME(?:, \w+)*(?:: [^=\n]+)? ?= ?)`
	}
	return regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name))).MatchString(function)
}
