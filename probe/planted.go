package probe

import "context"

// SelfCheck proves that a runner works before its results are trusted.
type SelfCheck func(ctx context.Context, planted Planted) error

// Planted is a small project for one installation of a runner. It has one function with a test that pins its
// result, and one with a hollow test. Each has a fixed line, which ends in a comment "was: OLD LINE".
type Planted struct {
	Runner string
	// Version changes whenever the installation does.
	Version string
	Files   map[string][]byte
	// Links are symbolic links to make, to absolute paths.
	Links map[string]string
	// TestCommand and JUnitXML, if set, are the Options that run it, in place of Runner.
	TestCommand, JUnitXML string
	// Env is the environment that the user's settings add.
	Env map[string]string
	// Unconfined is the option of the probe that asks.
	Unconfined bool
}
