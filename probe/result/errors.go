package result

// BrokenError is a probe's error when the project's own code does not build or load, rather than its set-up being wrong.
type BrokenError struct{ message string }

// Broken makes such an error.
func Broken(message string) error { return &BrokenError{message} }

func (e *BrokenError) Error() string { return e.message }
