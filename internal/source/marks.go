package source

// Marker is a Language that can show which of a file's code runs, and can hold a function's old body beside its new one.
type Marker interface {
	// Blocks lists those inside the file's functions and tests, in source order.
	Blocks(tree *Tree, path string, content []byte) []Block
}

// Block is code that runs as one: if its start is reached then so is the rest, exceptions aside. A new one starts with
// each body, branch, case, handler and callback, and after each statement that may jump out.
type Block struct {
	// Spans is its own code, in order: simple statements, and the heads of compound ones. The span of a statement
	// takes in the blocks of its callbacks.
	Spans []Span
	// Handler is set when only an error that was caught leads here.
	Handler bool
}

// Mark asks for a hit of its id whenever a block is reached. It is a switch that is never on.
type Mark struct {
	ID    int
	Block Block
}

// OldBody asks for a function's version at the base to run in place of today's, when the switch ID or the switch All
// is on. The one that is on is hit then. All is the same for every old body of a job.
type OldBody struct {
	ID, All int
	// Content is the base's version of the file, and Function the old version's place in it.
	Content  []byte
	Function Function
}

// Misfit is the refusal of an old body that a rebuild could not take either, as when callers would no longer compile.
const Misfit = "its old body no longer fits the code around it"

// BlockAt returns the position of the innermost block that holds an offset, or -1.
func BlockAt(blocks []Block, offset int) int {
	found, start := -1, -1
	for i, block := range blocks {
		for _, span := range block.Spans {
			if span.Start <= offset && offset < span.End && span.Start >= start {
				found, start = i, span.Start
			}
		}
	}
	return found
}
