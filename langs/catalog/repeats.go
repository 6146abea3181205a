package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Some code repeats a check that other code makes, or does what is already done. No test can notice its loss.

// repeatsCallee recognizes a check around one call of a function that starts with the same check.
func (s site) repeatsCallee() bool {
	body, next := s.branch()
	call := loneCall.FindStringSubmatch(body)
	return call != nil && !continuesIf.MatchString(next) && s.matches(s.original, `^(this|self)\.\w+$`) &&
		slices.ContainsFunc(s.In.Document.Functions, func(f source.Function) bool {
			return f.Name == call[1] && s.matches(bareCode(s.In.Document.Content[f.Span.Start:f.Span.End]), `^[^{;]*?[{:]if\(?$M(\)|:|&&|and)[^;]*;?\}*$`)
		})
}

var loneCall = regexp.MustCompile(`^\)?[:{]?(?:this|self)\.(\w+)\([^;]*\);?\}*$`)

// repeatsHandler recognizes a check for None before a try that catches the TypeError which None would cause.
func (s site) repeatsHandler() bool {
	name, isNoneCheck := strings.CutSuffix(s.original, "isnotNone")
	body, next := s.branch()
	return isNoneCheck && !continuesIf.MatchString(next) &&
		s.matches(body, `^:try:[^:]*\(`+regexp.QuoteMeta(name)+`\)[^:]*except[^:]*TypeError[^:]*:pass(else:|$)`)
}

// avoidsMissingIndex recognizes "i === -1 ? undefined : list[i]", where list[-1] is undefined too.
func (s site) avoidsMissingIndex() bool {
	index, isCheck := strings.CutSuffix(s.original, "===-1")
	return isCheck && s.matches(s.after, `^\?undefined:[\w.]+\[`+regexp.QuoteMeta(index)+`\]`)
}

var continuesIf = regexp.MustCompile(`^\}?(else|elif)`)

var presenceCheck = regexp.MustCompile(`^([\w.]+?)(!==?(null|undefined|nil)|isnotNone)?$`)

var onlyArgument = regexp.MustCompile(`^((?:&&|and)[^;{]*?)?(?:\)\{?|[:{])(\w+)\.(\w+)\(([\w.]+)\);?\}*$`)

// calleeIgnoresAbsence recognizes a check that a value is there, around one call that hands it to a method which
// returns at once without one, or only stores it in a field that the same condition has found empty.
func (c *Catalog) calleeIgnoresAbsence(s site) bool {
	body, next := s.branch()
	check, call := presenceCheck.FindStringSubmatch(s.original), onlyArgument.FindStringSubmatch(body)
	if check == nil || call == nil || call[4] != check[1] || continuesIf.MatchString(next) {
		return false
	}
	otherClauses, receiver, method := call[1], call[2], call[3]
	return slices.ContainsFunc(c.inSight(s.In.Document, method), func(d *Document) bool {
		return slices.ContainsFunc(d.Functions, func(f source.Function) bool {
			code := oneParameter.FindStringSubmatch(bareCode(d.Content[f.Span.Start:f.Span.End]))
			if f.Name != method || code == nil {
				return false
			}
			stored := onlyStores.FindStringSubmatch(code[2])
			return s.matches(code[2], fmt.Sprintf(`^if\(?((!|not)%[1]s|%[1]s(===?(undefined|null)|isNone))\)?[:{]?return`, code[1])) ||
				stored != nil && stored[2] == code[1] && s.matches(otherClauses, `^(&&!|andnot)`+receiver+`\.`+stored[1]+`$`)
		})
	})
}

var (
	oneParameter = regexp.MustCompile(`^\w+\((?:self,)?(\w+)\)[:{](.*)`)
	onlyStores   = regexp.MustCompile(`^(?:this|self)\.(\w+)=(\w+?);?(?:return(?:this|self);?)?\}?$`)
)

var absentKey = regexp.MustCompile(`^(?:!(\w+)\.(?:has|containsKey)\(\w+\)|\w+notin(\w+))$`)

// seedsEmptyMap recognizes a loop that does nothing to a new map but give each key an empty list. Giving it twice is harmless.
func (s site) seedsEmptyMap() bool {
	check, headers := absentKey.FindStringSubmatch(s.original), s.headers()
	if check == nil || len(headers) < 2 {
		return false
	}
	name, loop := check[1]+check[2], regexp.QuoteMeta(unspaced(headers[1]))
	body, next := s.branch()
	_, sinceMade, _ := strings.Cut(s.before, name+"=")
	return next == "" && !strings.Contains(sinceMade, name) && s.matches(sinceMade, `^(new\w*Map(<>)?\(\)|\{\});?`+loop) &&
		s.matches(body, `^\)?[:{]?`+name+`(\.(set|put)\(\w+,(\[\]|new\w+(<>)?\(\))\)|\[\w+\]=\[\]);?\}*$`)
}

var seekToEnd = regexp.MustCompile(`^([\w.]+)\.seek\(0,(2|(\w+\.)?SEEK_END)\)$`)

// seeksWhereItIs recognizes a seek to the end of a file right after a read of it gave nothing.
func (s site) seeksWhereItIs() bool {
	seek := seekToEnd.FindStringSubmatch(s.original)
	if seek == nil {
		return false
	}
	read := regexp.MustCompile(`(\w+)=` + regexp.QuoteMeta(seek[1]) + `\.read(?:line)?\([\w.]*\)ifnot(\w+):$`).FindStringSubmatch(s.before)
	return read != nil && strings.HasSuffix(read[1], read[2])
}

var remainder = regexp.MustCompile(`^([\w.]+)%(\d+)$`)

// takesZeroRemainder recognizes "a - n % 3" where its own block has just rounded n to a multiple of 3.
func (s site) takesZeroRemainder() bool {
	operand := remainder.FindStringSubmatch(s.right)
	if operand == nil || !s.matches(s.original, `^$L[-+]$R$`) {
		return false
	}
	number := regexp.QuoteMeta(operand[1])
	for _, line := range s.linesAbove() {
		if s.matches(line, `^`+number+`(\+=`+operand[2]+`-|-=)$R;?$`) {
			return true
		}
		if s.matches(line, `(^|\W)`+number+`(\W?\W?=[^=]|\+\+|--|,)`) {
			break
		}
	}
	return false
}
