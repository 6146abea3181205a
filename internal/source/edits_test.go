package source

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEditsNestAtSharedOffsets(t *testing.T) {
	var edits Edits
	edits.Wrap(Span{0, 3}, "outer(", ")")
	edits.Wrap(Span{0, 1}, "[", "]")
	edits.Wrap(Span{2, 3}, "<", ">")
	edits.Replace(Span{1, 2}, "-")
	edits.Insert(3, ";")
	edited, err := edits.Apply([]byte("a+b"))
	require.NoError(t, err)
	assert.Equal(t, "outer([a]-<b>);", string(edited))
}

func TestEditsRefuseOverlaps(t *testing.T) {
	var edits Edits
	edits.Replace(Span{0, 2}, "x")
	edits.Insert(1, "y")
	_, err := edits.Apply([]byte("abc"))
	assert.ErrorContains(t, err, "overlaps")
}

func TestTreeUnderStopsAtTheFolder(t *testing.T) {
	tree := NewTree("/", []string{"src2/c", "src/b/c", "src.txt", "src/a", "a"})
	assert.Equal(t, []string{"src/a", "src/b/c"}, tree.Under("src"))
	assert.Equal(t, []string{"src/b/c", "src2/c"}, tree.Named("c"))
	assert.True(t, Within("src/a", "src"))
	assert.False(t, Within("src2/c", "src"))
}
