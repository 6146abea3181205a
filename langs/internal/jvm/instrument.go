package jvm

import (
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
}

// Variable names the local that holds the call. Guards nest, so each has its own.
func (g Guard) Variable() string { return fmt.Sprint("gutcheck", g.ID) }

// ReturnsPath reports whether the function's name says that a string from it names a file.
func (g Guard) ReturnsPath() bool { return convention.NamesPath(g.Function.Name) }

// Instrument inserts the job's guards and switches, and adds a stub to each source root that gets any.
func (l Language) Instrument(job source.Job) (source.Instrumented, error) {
	done := source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{}}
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
		queueGuards(&edits, unit, file.Guards, stub, done.Refused)
		l.queueSwitches(&edits, unit, file.Switches, stub, done.Refused)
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

func queueGuards(edits *source.Edits, unit *Unit, guards []source.Guard, stub string, refused map[int]string) {
	outerFirst := slices.SortedFunc(slices.Values(guards), func(a, b source.Guard) int {
		return cmp.Compare(a.Function.Span.Start, b.Function.Span.Start)
	})
	for _, guard := range outerFirst {
		i := slices.IndexFunc(unit.Definitions, func(d Definition) bool { return d.Span == guard.Function.Span })
		switch {
		case i < 0:
			refused[guard.ID] = "its definition was not found"
		case unit.Definitions[i].Doubt != "":
			refused[guard.ID] = unit.Definitions[i].Doubt
		case !unit.Definitions[i].Guard(edits, Guard{guard, stub}):
			refused[guard.ID] = "no guard for it compiles"
		}
	}
}

func (l Language) queueSwitches(edits *source.Edits, unit *Unit, switches []source.Switch, stub string, refused map[int]string) {
	isOn := func(id int) string { return fmt.Sprintf("%s.Guard.flips(%d)", stub, id) }
	for wanted, found := range mutate.Switches(switches, unit.Mutants, refused) {
		before, after := l.Switch(found.Kind, inline(found), isOn(wanted.ID))
		edits.Wrap(found.Span, before, after)
		if wanted.InfectionCheck != 0 {
			before, after = found.InfectionCheck(isOn(wanted.InfectionCheck))
			edits.Wrap(found.Span, before, after)
		}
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
