package trial

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Hits maps the id of each guard or switch that was reached to what it saw.
type Hits map[int]Hit

// Hit is what one guard saw during one test. A switch only needs to be there.
type Hit struct {
	// Present, Absent and Threw say how calls with no mutant ended: with a value; with null, nothing or an
	// error result; by an exception. A promise counts as what it settles to. All are false if that is not known.
	Present bool `json:"present,omitempty"`
	Absent  bool `json:"absent,omitempty"`
	Threw   bool `json:"threw,omitempty"`
	// Kind is that of the first present result.
	Kind Kind `json:"kind,omitempty"`
	// Calls are the first few distinct calls, for receipts.
	Calls []Call `json:"calls,omitempty"`
	// Sample describes the results' types, for a language that learns them at run time. Only that language reads it.
	Sample json.RawMessage `json:"sample,omitempty"`

	// Wrong is the wrong value that the guard returned, in short, when its mutant was on.
	Wrong string `json:"wrong,omitempty"`
	// StandIn is set when that was not a value of the function's own type.
	StandIn bool `json:"standIn,omitempty"`
}

// Call is one call as seen, written as source text of the language and cut to about 200 characters.
type Call struct {
	Args   string `json:"args"`
	Result string `json:"result,omitempty"`
}

// Kind is a coarse type of result.
type Kind string

// The kinds. Only Number and Other can hold a huge number, and only Other is never falsy.
const (
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Text    Kind = "text"
	Other   Kind = "other"
)

const maxCalls = 4

// MayOmitCalls reports whether there may have been more calls than Calls holds.
func (h Hit) MayOmitCalls() bool { return len(h.Calls) >= maxCalls }

// ErrorPathOnly reports whether the function was only seen to throw, or to return absent or an error.
func (h Hit) ErrorPathOnly() bool { return !h.Present && (h.Absent || h.Threw) }

// Add merges what a guard saw into the hits.
func (hits Hits) Add(guard int, next Hit) {
	hit := hits[guard]
	if len(next.Sample) > 0 && (next.Present || !hit.Present) {
		hit.Sample = next.Sample
	}
	hit.Present = hit.Present || next.Present
	hit.Absent = hit.Absent || next.Absent
	hit.Threw = hit.Threw || next.Threw
	hit.StandIn = hit.StandIn || next.StandIn
	hit.Kind = cmp.Or(hit.Kind, next.Kind)
	hit.Wrong = cmp.Or(hit.Wrong, next.Wrong)
	for _, call := range next.Calls {
		if len(hit.Calls) < maxCalls && !slices.Contains(hit.Calls, call) {
			hit.Calls = append(slices.Clip(hit.Calls), call)
		}
	}
	hits[guard] = hit
}

// Merge adds all of other to the hits.
func (hits Hits) Merge(other Hits) {
	for guard, hit := range other {
		hits.Add(guard, hit)
	}
}
