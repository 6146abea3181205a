package oracle

import (
	"regexp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/catalog"
)

// neverNull matches the start of a value that is a number, a text or a collection.
const neverNull = `(?:["'\x60\d\[{]|[mM]ath\.|(?:len|sum|round|make)\(|\(?[\w.]+ [-+*/%]{1,2} )`

var mayGiveNull = regexp.MustCompile(`\b(null|undefined|None|nil)\b`)

// settleFields takes "the result is there, and its field is not null" as a test of existence, if the function's source
// shows that the field never could be. Any other test of a field is a real check.
func settleFields(sources *catalog.Catalog, written catalog.Written, function *source.Function, use steps.Use) steps.Way {
	ways := use.Ways &^ steps.FieldTested
	if ways == use.Ways {
		return ways
	}
	callees := Callees(sources, written)
	i := slices.IndexFunc(callees, func(d catalog.Definition) bool { return d.Function == function })
	if i < 0 || ways&existenceWays == 0 || mayGiveNull.MatchString(sourceOf(callees[i])) || !list.Every(use.NotNull, func(field string) bool {
		key, code := `\b`+regexp.QuoteMeta(field)+`["']?\s*[:=]\s*`, sourceOf(callees[i])
		count := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAllString(code, -1)) }
		return field != "" && count(key) > 0 && count(key) == count(key+neverNull) && count(key) >= count(`\breturn\b`)
	}) {
		return ways | steps.Checked
	}
	return ways
}
