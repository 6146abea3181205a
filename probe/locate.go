package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/scope"
)

// ErrUnknownID is wrapped by Locate's error when nothing in the repository has the id.
var ErrUnknownID = errors.New("no function, test or line mutant has this id")

// Found is where a finding's id stands today.
type Found struct {
	Place
	Kind FoundKind
	// Name is the name of the function or test, or of the function that holds the line mutant.
	Name string
}

// FoundKind says what an id names.
type FoundKind string

// The things that have ids.
const (
	FoundFunction FoundKind = "function"
	FoundTest     FoundKind = "test"
	FoundMutant   FoundKind = "mutant"
)

// Locate finds what an id names, from the source alone.
func Locate(ctx context.Context, options Options, id string) (Found, error) {
	options.Since = ""
	in, err := scope.Read(ctx, options.forScope())
	if err != nil {
		return Found{}, err
	}
	for _, path := range slices.Concat(in.Catalog.Files(source.Production), in.Catalog.Files(source.TestCode)) {
		if !catalog.MayHold(path, id) || in.Catalog.Document(path) == nil {
			continue
		}
		if found, ok := locateIn(in.Catalog, in.Catalog.Document(path), id); ok {
			found.File = in.Shown(path)
			return found, nil
		}
	}
	return Found{}, fmt.Errorf("%s: %w; it may have been renamed or removed, so run gutcheck for today's ids", id, ErrUnknownID)
}

func locateIn(sources *catalog.Catalog, document *catalog.Document, id string) (Found, bool) {
	for i, function := range document.Functions {
		if (catalog.Definition{Document: document, Function: &document.Functions[i]}).ID() == id {
			return Found{Place{Line: function.Line}, FoundFunction, cmp.Or(function.Qualified, function.Name)}, true
		}
	}
	for i, test := range document.Tests {
		// A file that does not load is found at its first test.
		if (catalog.Written{Document: document, Test: &document.Tests[i]}).ID() == id || catalog.ID(document.Path, "file") == id {
			return Found{Place{Line: test.Line}, FoundTest, test.Name}, true
		}
	}
	mutants, _ := sources.Mutants(document) // a file that has none cannot hold the id
	for _, mutant := range mutants {
		if mutant.ID == id {
			line, _ := document.Position(mutant.Span.Start)
			return Found{Place{Line: line}, FoundMutant, mutant.In.Function.Name}, true
		}
	}
	return Found{}, false
}
