package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpreadSharesACapAmongTheLists(t *testing.T) {
	lists := [][]int{{1, 2, 3, 4, 5, 6}, {7}, {8, 9}}
	assert.Equal(t, []int{1, 4, 7, 8, 9}, spread(lists, 5))
	assert.Equal(t, []int{1, 7}, spread(lists, 2))
	assert.Len(t, spread(lists, 0), 9)
}

func TestATestFileNamedForPartOfASourceFileIsNearer(t *testing.T) {
	const source = "src/_termui_impl.py"
	assert.Greater(t, nearnessOf("tests/test_termui.py", source), nearnessOf("tests/test_basic.py", source))
}
