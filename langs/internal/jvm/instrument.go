package jvm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"gutcheck/internal/jvmruntime"
	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/mutate"
)

// runtimeFolder holds the run-time's source in the copy, for a stub that has to compile it.
const runtimeFolder = ".gutcheck-jvm"

//go:embed stubs
var stubs embed.FS

// Guard is a guard to write.
type Guard struct {
	source.Guard
	// Stub is the package of the stub that the file can call.
	Stub string
	// Held is empty unless the guard has an old body.
	Held Held
}

// Wrap queues the text of the guard around a body, and inside it that of the old body.
func (g Guard) Wrap(edits *source.Edits, body source.Span, before, after string) {
	edits.Wrap(body, before+g.Held.Before, g.Held.After+after)
}

// Variable names the local that holds the call. Guards nest, so each has its own.
func (g Guard) Variable() string { return fmt.Sprint("gutcheck", g.ID) }

// ReturnsPath reports whether the function's name says that a string from it names a file.
func (g Guard) ReturnsPath() bool { return convention.NamesPath(g.Function.Name) }

// Instrument inserts the job's guards, old bodies, marks and switches, and adds a stub to each source root that gets any.
func (l Language) Instrument(job source.Job) (source.Instrumented, error) {
	done := source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{}, OldLines: map[int][2]int{}}
	stubText, err := stubs.ReadFile("stubs/Guard" + l.Extension())
	if err != nil {
		return done, err
	}
	for _, file := range job.Files {
		unit, err := l.Read(file.Content)
		if err != nil {
			return done, fmt.Errorf("read %s: %w", file.Path, err)
		}
		// Each root has a package of its own, since two modules may not hold the same one.
		root := sourceRoot(file.Path, unit.Package)
		stub := fmt.Sprintf("gutcheck_%.4x", sha256.Sum256([]byte(l.Name()+root)))
		var edits source.Edits
		l.queueGuards(&edits, job.Tree, unit, file, stub, done)
		queueNested(&edits, append(l.marks(unit, file.Marks, stub, done.Refused), l.switches(unit, file.Switches, stub, done.Refused)...))
		if done.Files[file.Path], err = edits.Apply(file.Content); err != nil {
			return done, fmt.Errorf("guard %s: %w", file.Path, err)
		}
		done.Files[path.Join(root, stub, "Guard"+l.Extension())] = []byte(strings.NewReplacer("gutcheck_stub", stub,
			"GUTCHECK_STATE", escape(job.State), "GUTCHECK_SOURCES", escape(filepath.Join(job.Root, runtimeFolder)),
		).Replace(string(stubText)))
	}
	for name, content := range jvmruntime.Sources() {
		done.Files[path.Join(runtimeFolder, name)] = content
	}
	return done, nil
}

func (l Language) queueGuards(edits *source.Edits, tree *source.Tree, unit *Unit, file source.FileJob, stub string, done source.Instrumented) {
	outerFirst := slices.SortedFunc(slices.Values(file.Guards), func(a, b source.Guard) int {
		return cmp.Compare(a.Function.Span.Start, b.Function.Span.Start)
	})
	old := oldBodies{language: l, tree: tree, today: unit}
	for _, wanted := range outerFirst {
		guard, refusal, oldRefusal := Guard{Guard: wanted, Stub: stub}, "its definition was not found", ""
		if i := slices.IndexFunc(unit.Definitions, func(d Definition) bool { return d.Span == wanted.Function.Span }); i >= 0 {
			refusal = unit.Definitions[i].Doubt
			if refusal == "" && wanted.Old != nil {
				guard.Held, oldRefusal = old.hold(unit.Definitions[i], guard)
			}
			if refusal == "" && !unit.Definitions[i].Guard(edits, guard) {
				refusal = "no guard for it compiles"
			}
		}
		if refusal != "" {
			done.Refused[wanted.ID] = refusal
		}
		switch refusal = cmp.Or(oldRefusal, refusal); {
		case wanted.Old == nil:
		case refusal != "":
			done.Refused[wanted.Old.ID] = refusal
		default:
			line := 1 + bytes.Count(file.Content[:guard.Held.At], []byte("\n"))
			done.OldLines[wanted.Old.ID] = [2]int{line, line}
		}
	}
	old.restoreImports(edits)
}

func (l Language) switches(unit *Unit, switches []source.Switch, stub string, refused map[int]string) (insertions []Insertion) {
	for wanted, found := range mutate.Switches(switches, unit.Mutants, refused) {
		before, after := l.Switch(found.Kind, inline(found), flips(stub, wanted.ID))
		insertions = append(insertions, Insertion{found.Span, before, after})
		if wanted.InfectionCheck != 0 {
			before, after = found.InfectionCheck(flips(stub, wanted.InfectionCheck))
			insertions = append(insertions, Insertion{found.Span, before, after})
		}
	}
	return insertions
}

// queueNested queues the outer ones first.
func queueNested(edits *source.Edits, insertions []Insertion) {
	slices.SortStableFunc(insertions, func(a, b Insertion) int { return (b.Span.End - b.Span.Start) - (a.Span.End - a.Span.Start) })
	for _, next := range insertions {
		edits.Wrap(next.Span, next.Before, next.After)
	}
}

// escape makes text safe between the quotes of a string of either language, whatever the project's source encoding.
func escape(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '\\' || unit == '"':
			fmt.Fprintf(&escaped, `\%c`, unit)
		case unit == '$' || unit > '~':
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		default:
			escaped.WriteByte(byte(unit))
		}
	}
	return escaped.String()
}
