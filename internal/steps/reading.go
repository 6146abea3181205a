package steps

import "slices"

// Way is a set of things that a test does with a result.
type Way int

// The ways.
const (
	SelfCompared Way = 1 << iota // compared with the same call
	TypeTested                   // tested for a built-in type
	NullTested                   // tested for not being null
	TruthTested                  // tested for bare truthiness
	ErrorGuarded                 // its error is required to be absent
	ErrorWanted                  // it is required to throw or give an error
	Checked                      // anything else that can fail
	// InputChecked means that a later assertion inspects what the call was given, rather than what it returned.
	InputChecked
	// FieldTested means that the fields in Use.NotNull are tested for not being null.
	FieldTested
)

// Only reports whether the set is not empty and has no way outside allowed.
func (w Way) Only(allowed Way) bool { return w != 0 && w&^allowed == 0 }

// Use is what a test does with the results of one name that it calls or reads.
type Use struct {
	Ways Way
	// Through names the methods and properties used on the result, and PassedTo the calls that it is given to.
	Through, PassedTo []string
	// NotNull names the fields of the result that are required not to be null.
	NotNull []string
	// LaterChecks holds, for each later assertion on something else, the names that it calls or reads.
	LaterChecks [][]string
	// Callee is the first call's callee as written, such as "cart.total". Called is false for a property.
	Callee string
	Called bool
	// KeepsValue is false when every call's value is thrown away for its error, as in "_, err := f()".
	KeepsValue bool
	// DistinctCalls is set when calls that are spelt differently count as SelfCompared. That holds only if the run saw
	// just so many different calls.
	DistinctCalls int
}

// Add merges another use of the same function into this one.
func (u *Use) Add(other Use) {
	u.Ways |= other.Ways
	u.DistinctCalls += other.DistinctCalls
	u.KeepsValue = u.KeepsValue || other.KeepsValue
	u.Through = union(u.Through, other.Through)
	u.NotNull = union(u.NotNull, other.NotNull)
	u.PassedTo = union(u.PassedTo, other.PassedTo)
	u.LaterChecks = append(slices.Clip(u.LaterChecks), other.LaterChecks...)
	if !u.Called && (other.Called || u.Callee == "") {
		u.Callee, u.Called = other.Callee, other.Called
	}
}

// Reading is what a test's body does.
type Reading struct {
	// Asserts is false when the test has no assertion that can fail.
	Asserts bool
	// Uses holds every name that the test calls or reads as a property, built-in calls aside.
	Uses map[string]Use
	// Reached lists the assertions that are not muted. It is empty if they could not all be followed.
	Reached []Reached
}

// Read follows each result through a test's body, and through the helpers that it calls.
func Read(body *Node, helpers map[string]*Node) Reading {
	if body == nil {
		return Reading{Asserts: true}
	}
	r := &reader{helpers: helpers, globals: map[string]*variable{}}
	r.scope = &scope{variables: map[string]*variable{}, isFunction: true}
	r.statements(body.Kids)
	r.settleComparisons()
	if r.exhausted() {
		return Reading{Asserts: true}
	}
	reading := Reading{Asserts: r.asserts, Uses: map[string]Use{}}
	if !r.tooDeep {
		reading.Reached = r.reached
	}
	for _, site := range r.sites {
		use := reading.Uses[site.name]
		use.Add(site.Use)
		reading.Uses[site.name] = use
	}
	return reading
}

func union[T comparable](list, more []T) []T {
	list = slices.Clip(list)
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
