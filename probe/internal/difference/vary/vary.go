package vary

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/difference/value"
)

const (
	mostPlaces  = 200
	mostOptions = 400
	longestList = 130
)

// Varier makes the inputs for one function.
type Varier struct {
	*Clues
	random *rand.Rand
	// seen holds the values that tests passed, by the name of their place.
	seen map[string][]*value.Value
	// additions holds, by the name of a place, what could be put there. It is slow to work out.
	additions map[string][]*value.Value
	// filled holds the names that some test gave a value, and unknown those that the change reads and none was found for.
	filled   map[string]bool
	unknown  []string
	isSecret func(string) bool
}

// New returns a varier that always makes the same inputs. It leaves secrets whole, so that they can still be masked.
func New(clues *Clues, isSecret func(text string) bool) *Varier {
	return &Varier{Clues: clues, random: rand.New(rand.NewPCG(1, 2)), seen: map[string][]*value.Value{}, filled: map[string]bool{}, isSecret: isSecret} //nolint:gosec // it is to repeat
}

// Unfilled names a parameter or field that the change reads and that never had a value, or is "".
func (v *Varier) Unfilled() string {
	return cmp.Or(list.Filter(v.unknown, func(name string) bool { return !v.filled[name] })...)
}

// place is a value inside an input that may be varied.
type place struct {
	*value.Value
	path value.Path
	name string
}

// LeavesAlone reports whether a part is a private field that the tests do not set either.
func (v *Varier) LeavesAlone(part *value.Value) bool { return part.Hidden && !v.testsSet(part.Name) }

// places lists them from the outside in.
func (v *Varier) places(input *value.Value) []place {
	found := []place{{Value: input}}
	for at := 0; at < len(found) && len(found) < mostPlaces; at++ {
		outer := found[at]
		for i, part := range outer.Parts {
			if !part.Is(value.Shared, value.Again) && !v.LeavesAlone(part) && (!part.Is(value.Text, value.Bytes) || !v.isSecret(part.Text)) {
				name := outer.name + "." + part.Name
				if part.Name == "" && outer.Is(value.Tuple, value.Made, value.Call) {
					name += strconv.Itoa(i)
				}
				found = append(found, place{part, append(slices.Clip(outer.path), i), name})
			}
		}
	}
	return found[1:]
}

// Learn notes an input that a test passed.
func (v *Varier) Learn(input *value.Value) {
	const mostKept = 60
	for _, p := range v.places(input) {
		v.filled[p.Name] = v.filled[p.Name] || !p.Is(value.Nil)
		known := v.seen[p.name]
		isKnown := func(other *value.Value) bool { return value.Same(other, p.Value) }
		if len(known) < mostKept && !slices.ContainsFunc(known, isKnown) {
			v.seen[p.name] = append(known, p.Value)
		}
	}
}

// Neighbours lists the inputs that are one telling step away, the likeliest steps of every place first.
func (v *Varier) Neighbours(input *value.Value, most int) []*value.Value {
	places := v.places(input)
	options := list.Map(places, func(p place) []*value.Value { return v.options(p, places) })
	var found []*value.Value
	for rank := 0; rank < mostOptions && len(found) < most; rank++ {
		for i, p := range places {
			if rank < len(options[i]) {
				found = append(found, input.With(p.path, options[i][rank]))
			}
		}
	}
	return found
}

// Stray returns an input that is a few steps away, by chance.
func (v *Varier) Stray(input *value.Value) *value.Value {
	for range pick(v.random, []int{1, 1, 1, 2, 2, 3, 4}) {
		places := v.places(input)
		if len(places) == 0 {
			break
		}
		p := pick(v.random, places)
		for tries := 0; tries < 2 && (p.Is(value.Record, value.Pointer, value.Tuple, value.Made, value.Nil, value.Bool) || p.Name != "" && !v.mentions(p.Name)); tries++ {
			p = pick(v.random, places)
		}
		if other := v.any(p, places); other != nil {
			input = input.With(p.path, other)
		}
	}
	return input
}

// Pick returns one of some inputs, by the varier's own chance.
func (v *Varier) Pick(inputs []*value.Value) *value.Value { return pick(v.random, inputs) }

func (v *Varier) any(p place, all []place) *value.Value {
	switch {
	case v.random.IntN(8) == 0:
	case p.Is(value.Int, value.Float):
		return v.withNumber(p.Value, v.anyNumber(v.random, numberOf(p.Value), numbersBeside(p, all)))
	case p.Is(value.Text, value.Bytes) && v.members(p.Text) == nil:
		if other := pick(v.random, all); other.Kind == p.Kind && v.random.IntN(6) == 0 {
			return withText(p.Value, other.Text+pick(v.random, []string{"", p.Text, v.anyPiece(v.random)}))
		}
		return withText(p.Value, v.anyText(v.random, p.Text))
	}
	options := v.seen[p.name]
	if !p.Is(value.Int, value.Float, value.Text, value.Bytes) || v.members(p.Text) != nil {
		options = v.options(p, all)
	}
	if len(options) == 0 {
		return nil
	}
	return pick(v.random, options)
}

func numbersBeside(p place, all []place) []float64 {
	others := list.Filter(all, func(other place) bool { return other.Is(value.Int, value.Float) && !slices.Equal(other.path, p.path) })
	return list.Map(others, func(other place) float64 { return numberOf(other.Value) })
}

func withText(v *value.Value, text string) *value.Value {
	if len(text) > max(longestText, len(v.Text)) || v.Kind == value.Bytes && strings.ContainsFunc(text, func(r rune) bool { return r > math.MaxUint8 }) {
		return nil
	}
	return v.WithText(text)
}

// options lists what could take a value's place.
func (v *Varier) options(p place, all []place) []*value.Value {
	var found []*value.Value
	switch p.Kind {
	case value.Bool:
		found = append(found, p.WithText(strconv.FormatBool(p.Text != "true")))
	case value.Choice:
		found = append(found, list.Map(p.Options, p.WithText)...)
	case value.Int, value.Float:
		near := list.Distinct(v.numbersNear(numberOf(p.Value), numbersBeside(p, all)))
		found = append(found, list.Map(near, func(n float64) *value.Value { return v.withNumber(p.Value, n) })...)
		found = append(found, list.Map(v.limits(p.Value), p.WithText)...)
		if v.notFinite && (p.Kind == value.Float || v.Language == "javascript") {
			fraction := &value.Value{Kind: value.Float, Type: p.Type, From: p.From}
			found = append(found, list.Map([]string{"NaN", "Infinity", "-Infinity"}, fraction.WithText)...)
		}
	case value.Text, value.Bytes:
		near := v.members(p.Text)
		if near == nil {
			near = list.Distinct(v.textsNear(p.Text))
		}
		found = append(found, list.Map(near, func(text string) *value.Value { return withText(p.Value, text) })...)
	case value.List, value.Set, value.Map:
		found = append(found, v.lists(p)...)
	case value.Record:
		found = append(found, v.records(p)...)
	case value.Nil:
		found = append(found, v.presences(p)...)
	default:
	}
	if v.mayBeAbsent(p.Name) || p.Default.Is(value.Nil) {
		found = slices.Insert(found, min(len(found), 2), v.absences(p.Value)...)
	}
	return list.Filter(append(found, v.seen[p.name]...), func(other *value.Value) bool { return other != nil && !value.Same(other, p.Value) })
}

func (v *Varier) absences(of *value.Value) []*value.Value {
	absent := &value.Value{Kind: value.Nil, Type: of.Type, From: of.From}
	switch {
	case v.Language == "javascript" && v.mentions("null"):
		return []*value.Value{{Kind: value.Nil, Text: "undefined"}, {Kind: value.Nil, Text: "null"}}
	case v.Language == "javascript":
		return []*value.Value{{Kind: value.Nil, Text: "undefined"}}
	case v.Language == "python":
		return []*value.Value{{Kind: value.Nil, Text: "None"}}
	case of.Is(value.Pointer, value.List, value.Map):
		return []*value.Value{absent.WithText("nil")}
	}
	return nil
}

func (v *Varier) presences(p place) []*value.Value {
	return list.Remembered(&v.additions, "value"+p.name, func() []*value.Value {
		if p.Like != nil {
			return []*value.Value{p.Like}
		}
		return v.fillings(p.Name)
	})
}

func (v *Varier) fillings(name string) (found []*value.Value) {
	if v.Language != "go" {
		found = v.guesses(name)
	}
	if len(found) == 0 && v.says(v.Changed, `\bNAME\b`, name) {
		v.unknown = append(v.unknown, name)
	}
	return found
}

func (v *Varier) lists(p place) []*value.Value {
	parts := p.Parts
	if len(parts) == 0 {
		return list.Map(list.Filter(append(first(v.seen[p.name+"."], 4), p.Like), func(like *value.Value) bool { return like != nil }),
			func(like *value.Value) *value.Value { return p.WithParts(like) })
	}
	reversed := slices.Clone(parts)
	slices.Reverse(reversed)
	found := []*value.Value{p.WithParts(), p.WithParts(parts[0]), p.WithParts(parts[1:]...), p.WithParts(parts[:len(parts)-1]...), p.WithParts(reversed...)}
	if len(parts) > longestList {
		return found
	}
	for _, other := range first(v.seen[p.name+"."], 4) {
		found = append(found, p.WithParts(append(slices.Clip(parts), other)...))
	}
	found = append(found, p.WithParts(append(slices.Clip(parts), parts[len(parts)-1])...), p.WithParts(slices.Concat(parts, parts)...))
	for _, n := range v.numbers {
		if length := int(n); length > 1 && length < longestList && p.Kind == value.List {
			long := slices.Repeat(parts, length/len(parts)+2)
			found = append(found, p.WithParts(long[:length]...), p.WithParts(long[:length+1]...), p.WithParts(long[:length-1]...))
		}
	}
	if v.mentionsAbsence() && p.Kind == value.List {
		for _, absent := range v.absences(parts[0]) {
			found = append(found, p.WithParts(append(slices.Clip(parts), absent)...))
		}
	}
	return found
}

// records gives a plain object the fields that the function reads, and takes those that it can do without.
func (v *Varier) records(p place) []*value.Value {
	if p.Built != value.Literal {
		return nil
	}
	var found []*value.Value
	additions := list.Remembered(&v.additions, "fields"+p.name, func() (fields []*value.Value) {
		for _, name := range v.unread(p.WithParts()) {
			fields = append(fields, list.Map(v.fillings(name), func(guess *value.Value) *value.Value { return guess.Named(name) })...)
		}
		return fields
	})
	isTable := p.Pass != value.Keywords && !slices.ContainsFunc(p.Parts, func(field *value.Value) bool { return v.says(v.File, `[.'"]NAME\b|[{,] ?NAME[,} ]`, field.Name) })
	if isTable && len(p.Parts) > 0 {
		additions = slices.Concat(additions, list.Map(append(first(v.texts, 6), "", "z", strings.ToUpper(p.Parts[0].Name)), p.Parts[0].Named))
		found = append(found, p.WithParts())
	}
	for _, other := range v.seen[p.name] {
		additions = slices.Concat(additions, list.Filter(other.Parts, func(field *value.Value) bool { return field.Name != "" }))
	}
	for _, field := range additions {
		if p.Part(field.Name) == nil {
			found = append(found, p.WithParts(append(slices.Clip(p.Parts), field)...))
		}
	}
	for i, field := range p.Parts {
		if isTable || v.mayBeAbsent(field.Name) || slices.ContainsFunc(v.seen[p.name], func(other *value.Value) bool { return other.Part(field.Name) == nil }) {
			found = append(found, p.WithParts(slices.Delete(slices.Clone(p.Parts), i, i+1)...))
		}
	}
	return found
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// early picks with a leaning to the start.
func early[T any](random *rand.Rand, items []T) T {
	return items[random.IntN(1+random.IntN(len(items)))]
}
