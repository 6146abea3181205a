package buildinfo

// The owner sets these two before the first release. Every package takes them from here.
const (
	// Package is the name on npm and PyPI, where the plain one is taken.
	Package = "gutcheck-cli"
	// Repository is the address of the source, whose releases hold the archives.
	Repository = "https://example.com/gutcheck"
)
