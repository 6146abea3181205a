package confine

import (
	"os"
	"path/filepath"
)

// Consent is the command with which a user lets probes go on where they cannot be confined.
const Consent = "gutcheck allow-unconfined"

// Try opens a jail in a temporary folder. The lack says why this system cannot confine tests, and is nil if it can.
func Try() (lack, err error) {
	top, err := os.MkdirTemp("", "gutcheck-trial-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(top) }()
	work := filepath.Join(resolve(top), "work")
	places := Places{
		Repo: work, Work: work, Home: filepath.Join(work, "home"), Temp: filepath.Join(work, "tmp"), Cache: work,
		Uses: func(...string) bool { return false },
	}
	if err := os.MkdirAll(places.Temp, 0o700); err != nil {
		return nil, err
	}
	jail, err := Open(places, Access{Unconfined: true})
	if err != nil {
		return nil, err
	}
	defer jail.Close()
	return jail.lack, nil
}
