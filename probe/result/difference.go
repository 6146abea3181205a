package result

import "fmt"

// Contrast is what came of calling a function side by side with another version: its old body, or a line mutant.
type Contrast struct {
	// Difference is set if the two were seen to differ, and Comparison otherwise. Neither is set if none was tried.
	Difference *Difference `json:"difference,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Difference is an input on which two versions each agree with themselves and not with the other, in two processes.
type Difference struct {
	Call string `json:"call"`
	// Today and Other are the outcomes. Part names what they are of, if that is not the whole result: an argument
	// after the call, or a piece of the result.
	Part  string `json:"part,omitempty"`
	Today string `json:"today"`
	Other string `json:"other"`
	// Test is the one whose call the input comes from. OwnInput is set if it makes this very call.
	Test     *Test `json:"test,omitempty"`
	OwnInput bool  `json:"ownInput,omitempty"`
	// Assertion pins today's outcome, in that test's style. It is empty if a test could not write the call.
	Assertion string `json:"assertion,omitempty"`
}

// Comparison is a search that found no difference.
type Comparison struct {
	// Inputs counts those on which the versions agreed.
	Inputs int `json:"inputs"`
	// Doubt says why that is too little to go by, or why no input was tried.
	Doubt string `json:"doubt,omitempty"`
}

// String words the search for a receipt.
func (c Comparison) String() string {
	if c.Inputs == 0 {
		return "not compared: " + c.Doubt
	}
	words := fmt.Sprintf("no difference in %d inputs", c.Inputs)
	if c.Inputs == 1 {
		words = "no difference in 1 input"
	}
	if c.Doubt != "" {
		words += ", but " + c.Doubt
	}
	return words
}

// Agreed reports whether the versions agreed on inputs that ran all of the change.
func (c Contrast) Agreed() bool {
	return c.Comparison != nil && c.Comparison.Inputs > 0 && c.Comparison.Doubt == ""
}
