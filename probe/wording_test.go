package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAdviceNamesTheFlagThatLeftAFunctionOut(t *testing.T) {
	r := &record{}
	r.hinder(ReasonNotProbed, "--files leaves out a.test.js, which may test it.")
	_, advice := explain(r, verdict{status: Unverifiable, reason: ReasonNotProbed})
	assert.Equal(t, "Add that file to --files, or leave the flag out.", advice)
}
