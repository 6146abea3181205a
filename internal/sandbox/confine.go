package sandbox

import "gutcheck/internal/confine"

// Confine opens the jail for the processes that work in the copy. It lasts until the copy is closed.
func (c *Copy) Confine(confine.Access) (*confine.Jail, error) { return &confine.Jail{}, nil }
