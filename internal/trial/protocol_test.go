package trial

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

func TestFolderPublishesOnlyARunThatIsAlone(t *testing.T) {
	state := t.TempDir()
	current := filepath.Join(state, "current")
	beside, err := OpenFolder(state, Run{})
	require.NoError(t, err)
	assert.NoFileExists(t, current)
	beside.Close()

	alone, err := OpenFolder(state, Run{Alone: true, Mutant: Mutant{Guard: 7, Value: source.Low, Small: true}})
	require.NoError(t, err)
	published, err := os.ReadFile(current)
	require.NoError(t, err)
	mutant, err := os.ReadFile(filepath.Join(string(published), "mutant"))
	require.NoError(t, err)
	assert.Equal(t, "7 low 1\n", string(mutant))
	alone.Close()
	assert.NoFileExists(t, current)
}

const hitLines = `{"guard":1,"test":"a::x","absent":true,"sample":"none"}
{"guard":1,"test":"a::x","present":true,"kind":"number","sample":"number","calls":[{"args":"2","result":"4"}]}
{"guard":1,"test":"a::x","threw":true,"sample":"later"}
{"guard":2,"test":""}
{"guard":3,"te`

func TestHitsMergeAndSurviveACutLine(t *testing.T) {
	byTest := map[string]Hits{}
	readHits([]byte(hitLines), byTest)
	assert.Equal(t, map[string]Hits{
		"a::x": {1: {Present: true, Absent: true, Threw: true, Kind: Number, Sample: []byte(`"number"`), Calls: []Call{{"2", "4"}}}},
		"":     {2: {}},
	}, byTest)
}

func FuzzReadHits(f *testing.F) {
	f.Add([]byte(hitLines))
	f.Fuzz(func(t *testing.T, content []byte) {
		byTest := map[string]Hits{}
		readHits(content, byTest)
		for _, hits := range byTest {
			for guard, hit := range hits {
				assert.Positive(t, guard)
				assert.LessOrEqual(t, len(hit.Calls), maxCalls)
			}
		}
	})
}
