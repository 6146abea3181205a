package probe

// BrokenError is Run's error when the project's own code does not build or load, rather than its set-up being wrong.
type BrokenError struct{ message string }

func (e *BrokenError) Error() string { return e.message }
