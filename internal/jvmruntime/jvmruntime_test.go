package jvmruntime_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/jvmruntime"
	"gutcheck/internal/store"
)

func TestWrongValues(t *testing.T) {
	fixture.Need(t, "java", "javac")
	folder := t.TempDir()
	for name, content := range jvmruntime.Sources() {
		require.NoError(t, store.Write(filepath.Join(folder, name), content))
	}
	run := func(program string, args ...string) string {
		output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	run("javac", "-J-XX:TieredStopAtLevel=1", "-cp", folder, "-d", folder, "testdata/Values.java")
	assert.Contains(t, run("java", "-XX:TieredStopAtLevel=1", "-cp", folder, "Values"), `decimal: new BigDecimal("987654321") | new BigDecimal("-987654321")
date: LocalDate.parse("2987-12-31") | LocalDate.parse("1001-01-01")
path: Path.of("gutcheck-wrong-high") | Path.of("gutcheck-wrong-low")
enum: Set.of(Size.S) | Set.of()
array: new double[] {9.87654321E8} | new double[] {}
nested: Map.of(Size.S, new Line("gutcheck-wrong", List.of(987654321))) | Map.of()
optional: Optional.of("gutcheck-wrong") | Optional.of("")
future: completedFuture(true) | completedFuture(false)
validated: new Age(7) | new Age(1)
sealed: new Circle(32767) | new Square(-128)
variant seen: new Square(127) | new Square(-128)
generic seen: new Box(List.of(987654321L)) | new Box(List.of())
path seen: "gutcheck-wrong-high" | "gutcheck-wrong-low"
mixed: null (stand-in) | null (stand-in)
unbuildable: null (stand-in) | null (stand-in)
stream: [S] | []
function: [987654321] | []
object: 987654321 987654321 gutcheck-wrong-high | -987654321 -987654321 gutcheck-wrong-low
`)
}
