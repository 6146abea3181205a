package trial

import (
	"fmt"
	"regexp"
	"strconv"
)

// Refusal is something that a confined process tried and was not let do.
type Refusal struct {
	Kind Access `json:"kind"`
	// Target is a path, with ~ for the home folder, or HOST:PORT. That of a Unix socket is its path.
	Target string `json:"target"`
}

// Access is a kind of thing that confinement refuses.
type Access string

// The kinds of access.
const (
	Write   Access = "write"
	Connect Access = "connect"
)

// String completes "it was refused".
func (r Refusal) String() string {
	if r.Kind == Connect {
		return "a connection to " + r.Target
	}
	return "a write to " + r.Target
}

// randomTemporary matches what mkdtemp and its like make straight in /tmp. The next run will have another name.
var randomTemporary = regexp.MustCompile(`^((?:/private|/var)?/tmp)/[^/]*(?:\d{8}|[-_.](?:\w*[a-z][A-Z]\w*|\w*\d[A-Z]\w*|\w*[A-Z]\d\w*)$)`)

// Setting is the line of gutcheck.toml that allows what was refused.
func (r Refusal) Setting() string {
	if match := randomTemporary.FindStringSubmatch(r.Target); match != nil && r.Kind == Write {
		r.Target = match[1]
	}
	return fmt.Sprintf("allow-%s = [%s]", r.Kind, strconv.Quote(r.Target))
}
