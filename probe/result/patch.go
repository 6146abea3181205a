package result

// Patch is what the tests made of a chosen breaking patch.
type Patch struct {
	Schema int    `json:"schema"`
	File   string `json:"file"`
	// Killed is set when a test ran and failed under the patch, twice, and passed without it.
	Killed   bool          `json:"killed"`
	KilledBy []FailingTest `json:"killedBy"`
	// Tests counts the passing tests that were run under the patch.
	Tests int `json:"tests"`
	// Detail is set when it was not killed and yet the tests did not all pass: a load or compile failure, a time-out.
	Detail string `json:"detail,omitempty"`
}
