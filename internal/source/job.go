package source

// Job asks a language to prepare its files in the throwaway copy.
type Job struct {
	Tree *Tree
	// Root is the absolute path of the copy. Instrument writes nothing: it returns the files.
	Root string
	// State is the absolute path of the folder that holds the "current" file of the guard protocol.
	// It is the same on every run in one repository, so guards may name it without defeating build caches.
	State string
	Files []FileJob
}

// FileJob is one file and what to insert in it. Guards, switches, marks and old bodies share one range of ids, from 1.
type FileJob struct {
	Path     string
	Content  []byte
	Guards   []Guard
	Switches []Switch
	// Marks, and the old bodies of guards, are only given to a Marker. Marks may stand in test code too.
	Marks []Mark
}

// Guard asks for a guard at the top of one function.
type Guard struct {
	ID       int
	Function Function
	// Fallback counts the builds that this guard broke. Each step asks for a plainer guard, such as one that
	// returns a stand-in; with none left, the language refuses it.
	Fallback int
	Old      *OldBody
}

// Switch asks for one line mutant that can be switched on at run time.
type Switch struct {
	ID       int
	Mutation Mutation
	// InfectionCheck, unless 0, is the id of a switch that is never on, to be reached only where the mutant would have
	// had another value than the original, or where that cannot be told.
	InfectionCheck int
}

// NewSwitch gives a mutation its switch. It uses the infection check's id only if the mutation takes one.
func NewSwitch(id, check int, mutation Mutation) Switch {
	if !mutation.takesInfectionCheck() {
		check = 0
	}
	return Switch{ID: id, Mutation: mutation, InfectionCheck: check}
}

// Instrumented is a language's answer to a Job.
type Instrumented struct {
	// Files are the rewritten files and any added run-time support, by path. Rewritten files keep their line numbers.
	Files map[string][]byte
	// Refused gives the reason for each guard, switch, mark or old body that was left out.
	Refused map[int]string
	// OldLines gives the first and last line of each old body in its rewritten file, so that a compiler's error there
	// costs nothing else its place.
	OldLines map[int][2]int
}

// Rewriter is a Language that can write a wrong value straight into a function, for one that takes no guard.
type Rewriter interface {
	// Gut returns the content with the function's body replaced, and the value in words.
	Gut(tree *Tree, path string, content []byte, function Function, value Value) (gutted []byte, text string, ok bool)
}

// Refitter is a Language whose files need more than a splice to take back an old version of a function.
type Refitter interface {
	// Refit mends spliced, such as its imports, with the help of older, the file that the function came from.
	Refit(tree *Tree, path string, spliced, older []byte) []byte
}
