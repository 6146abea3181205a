package jvm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzBuildOutput(f *testing.F) {
	f.Add("\xca\xfe\xba\xbe\x00\x00\x00\x3d\x00\x04\x01\x00\x0aSourceFile\x07\x00\x01\x05")
	f.Add("[ERROR] /copy/A.java:[3,7] no\ne: file:///copy/A.kt:1:2 no\n/copy/B.java:4: error: no\n x\n  ^\n-Da='b c' \"d")
	f.Fuzz(func(t *testing.T, output string) {
		assert.LessOrEqual(t, len(sourceFileName([]byte(output))), len(output)+len("..java"))
		assert.LessOrEqual(t, len(strings.Join(splitArgLine(output), " ")), len(output))
		for _, place := range compileErrors(output, "/copy") {
			assert.GreaterOrEqual(t, min(place.Line, place.Column), 0)
		}
	})
}
