package proc

// RemoveOnDeath does nothing on Windows, where no process watches over this one.
func RemoveOnDeath([]string) (callOff func()) { return func() {} }
