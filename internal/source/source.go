// Package source is the vocabulary between the languages and the probe: what a file holds, in plain values.
package source

import "gutcheck/internal/steps"

// Language reads and rewrites the files of one programming language.
// Paths are relative to the repository root, with forward slashes. Methods may be called concurrently.
type Language interface {
	Name() string
	// Role classifies a file by its path alone.
	Role(path string) Role
	// Parse lists what a file holds. Syntax that it cannot read is no error: see File.Damaged.
	// The tree gives access to neighbouring files; content may be an older version of the file.
	Parse(tree *Tree, path string, content []byte) (*File, error)
	// Links says what a file of the tree loads. It runs on many files, so it should be cheap.
	Links(tree *Tree, path string) Links
	// Instrument inserts the job's guards and switches.
	Instrument(job Job) (Instrumented, error)
}

// Role is the part that a file plays in a project.
type Role int

// The roles.
const (
	Foreign    Role = iota // not of this language
	Production             // its functions get verdicts
	TestCode               // tests, their helpers and their set-up
	Ignored                // vendored, generated, fixture, build output or tool configuration
)

// Span is a range of bytes, with End exclusive.
type Span struct{ Start, End int }

// File is what one source file holds.
type File struct {
	Path string
	// Role refines Language.Role with the content: a "generated" header, or tests under an unusual name.
	Role Role
	// Functions are those of production code that have a body, in source order, nested named ones included.
	Functions []Function
	// Tests may stand in a Production file too: a Rust test module, a doctest.
	Tests []Test
	// Helpers are the named functions of test code, by bare name. Tests that call one are read through it.
	Helpers map[string]*steps.Node
	// Comments are listed for every file, in source order.
	Comments []Comment
	// Damaged is set when part of the file did not parse.
	Damaged bool
}

// Comment is one comment, without its markers.
type Comment struct {
	Line, EndLine int
	Text          string
	Trailing      bool // code stands before it on its line
}

// Function is a function, method, constructor, accessor, named lambda, registered handler or top-level callback.
type Function struct {
	Name      string // bare, as written
	Qualified string // with its class and enclosing functions
	// CalledAs lists other names that a call of it has: the class of a constructor, "default@PATH" for a default export.
	CalledAs      []string
	Line, EndLine int
	// Registered is set for a handler of a route or an event that has no name, and stands inside another function.
	Registered bool
	// Unlisted counts the earlier namesakes that get no row. They count towards its id.
	Unlisted int
	// Span covers the whole definition, so that another version's text can take its place.
	Span Span
	// Digest covers signature and body, and ignores comments, docstrings and layout.
	Digest string
	// Returns is what the source alone says of the result.
	Returns Returns
	// MayBeAbsent is set for an optional, (T, error), Result, or a body that can return null.
	MayBeAbsent bool
	// Delegates is set when each return only hands on the result of a call, which may be nothing at all.
	Delegates bool
	// Untyped is set when no result type is declared or can be inferred, so that the guard takes Empty too.
	Untyped bool
	// Values are the wrong values to try: High and Low, less any that does not apply or is all that the body does.
	Values []Value
	// TakesIdentity is set when the first argument could be returned and no branch of the body does that.
	TakesIdentity bool
	// Complexity is cyclomatic. It counts anonymous callbacks, and not nested named functions.
	Complexity int
	// Unbuilt says why the usual build may leave the function out, such as a feature or build tag. If no test
	// reaches it, it is then unverifiable rather than untested.
	Unbuilt string
	// Doubt says why the function cannot be probed, such as bounds that the parser is unsure of.
	Doubt string
}

// Returns is the kind of result that a function has.
type Returns int

// The kinds of result.
const (
	ReturnsValue   Returns = iota // a value, perhaps beside an error
	ReturnsNothing                // High is the empty body, and there is no Low
	ReturnsError                  // only an error, or nothing and its own body throws: High is no error, Low an error
)

// Value names what a guard does in place of the body.
type Value string

// The wrong values. A line mutant's switch is on under High.
const (
	High Value = "high"
	Low  Value = "low"
	// Empty is for a function of no declared type that was only seen to return null or nothing: it skips the
	// body and returns just that, so that side effects can still prove it.
	Empty Value = "empty"
	// Identity returns the first argument.
	Identity Value = "identity"
)

// Test is one test as written. A parametrized or looped test is one Test; subtests belong to their parent.
type Test struct {
	Name  string   // its own title or function name
	Suite []string // enclosing suites or classes, outermost first
	// Pattern is an anchored regular expression for the title that the runner gives, when that may differ from Name.
	Pattern       string
	Line, EndLine int
	// Digest covers its body and parameters, not its name, and ignores comments and layout.
	Digest   string
	Disabled bool // skipped, to-do or expected to fail, itself or through its suite
	Focused  bool // .only, itself or through its suite
	// Pin is how this test would assert a value, with {call} and {result} to fill in: "assert {call} == {result}".
	Pin string
	// Body is a steps.Block. Nil means that it could not be read, and such a test is never accused.
	Body *steps.Node
}

// Links is what a file loads.
type Links struct {
	Files []string // files of the repository
	// Open is set when it may run project code by another way: an unresolved import, a child process, reflection.
	Open bool
	// Exact is set in a language with no globals that span files, where naming a function is no way to reach it.
	Exact   bool
	Aliases []Alias
}

// Alias says that Name is another name for Of, through a renaming import or export.
// A file's default export has the name "default@PATH".
type Alias struct{ Name, Of string }
