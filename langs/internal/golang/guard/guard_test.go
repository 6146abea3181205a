package guard

import (
	"context"
	"errors"
	"io"
	"iter"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/trial"
)

type (
	colour int
	node   struct {
		sync.Mutex
		name, CacheDir string
		next           *node
		children       []*node
		tint           colour
		Err            error
	}
	sized interface{ Size() int }
	box   struct{ side int }
)

func (b *box) Size() int { return b.side }

func wrong[T any](b builder, seen string) (value T, genuine bool) {
	b.hints = Hints{Enum{colour(1), colour(3)}, (*node)(nil), (*box)(nil)}
	genuine = b.result(reflect.ValueOf(&value).Elem(), false, seen)
	return value, genuine
}

func both[T any](t *testing.T, seen string) (high, low T) {
	t.Helper()
	high, genuine := wrong[T](builder{high: true}, seen)
	assert.True(t, genuine, "%T", high)
	low, _ = wrong[T](builder{}, seen)
	return high, low
}

func expect[T any](t *testing.T, wantHigh, wantLow T) {
	t.Helper()
	high, low := both[T](t, "")
	assert.Equal(t, []T{wantHigh, wantLow}, []T{high, low})
}

func TestWrongValues(t *testing.T) {
	expect(t, 987654321, -987654321)
	expect[int8](t, 127, -128)
	expect[uint16](t, 65535, 0)
	expect[uint64](t, 987654321, 0)
	expect(t, 987654321.0, -987654321.0)
	expect(t, true, false)
	expect(t, []byte("gutcheck-wrong"), []byte{})
	expect(t, [3]byte{255, 255, 255}, [3]byte{})
	expect(t, map[string][]colour{"gutcheck-wrong": {1}}, map[string][]colour{})
	expect(t, []error{errWrong}, []error{})
	expect(t, time.January, time.December)
	expect(t, big.NewInt(987654321), big.NewInt(-987654321))
	expect[sized](t, &box{987654321}, &box{-987654321})
	expect(t, context.Background(), context.Background())
	expect(t,
		&node{name: "gutcheck-wrong", CacheDir: "gutcheck-wrong-high", children: []*node{}, tint: 1},
		&node{CacheDir: "gutcheck-wrong-low", children: []*node{}, tint: 3})

	small, _ := wrong[[]int](builder{high: true, small: true}, "")
	assert.Equal(t, []int{7}, small)
	late, early := both[time.Time](t, "")
	assert.Equal(t, []int{2199, 1801}, []int{late.Year(), early.Year()})
}

func TestWrongValuesThatAreUsedLater(t *testing.T) {
	full, empty := both[iter.Seq[int]](t, "")
	assert.Equal(t, [][]int{{987654321}, nil}, [][]int{slices.Collect(full), slices.Collect(empty)})

	succeeds, fails := both[func() error](t, "")
	assert.Equal(t, []error{nil, errWrong}, []error{succeeds(), fails()})

	stream, _ := both[<-chan string](t, "")
	assert.Equal(t, []string{"gutcheck-wrong", ""}, []string{<-stream, <-stream})

	reader, _ := both[io.ReadCloser](t, "")
	text, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, "gutcheck-wrong", string(text))
}

func TestAnEmptyInterfaceHoldsTheTypeThatWasSeen(t *testing.T) {
	for seen, want := range map[string]any{"": "gutcheck-wrong", "float64": 987654321.0, "*guard.box": &box{987654321}, "guard.box": box{987654321}} {
		got, _ := both[any](t, seen)
		assert.Equal(t, want, got)
	}
}

func TestStandIns(t *testing.T) {
	_, unseen := wrong[any](builder{}, "other.Thing")
	_, unimplemented := wrong[interface{ Rare() }](builder{}, "")
	_, opaque := wrong[*os.File](builder{}, "")
	assert.Equal(t, []bool{false, false, false}, []bool{unseen, unimplemented, opaque})
}

func TestRendering(t *testing.T) {
	loop := &node{name: "a"}
	loop.next = loop
	for want, value := range map[string]any{
		`[]string{"a", "b\n"}`: []string{"a", "b\n"}, `&guard.box{side: 2}`: &box{2}, `[]guard.box{{side: 1}}`: []box{{1}},
		`errors.New("no")`: errors.New("no"), `new(0.5)`: new(0.5), `[]byte("a\x00")`: []byte{'a', 0}, `nil`: nil,
		`map[string]int{…}`: map[string]int{"a": 1}, `time.Time{…}`: time.Now(),
	} {
		assert.Equal(t, want, string(renderSafely(nil, reflect.ValueOf(value), true)))
	}
	assert.Less(t, len(renderSafely(nil, reflect.ValueOf(loop), true)), 2*maxText)
	assert.Equal(t, "*guard.box{…}", string(renderSafely(nil, reflect.ValueOf(&box{}), false)))
}

// parse has a guard as the language writes it.
func parse(text string, _ int) (r0 int, r1 error) {
	switch Mode(7) {
	case Gut:
		v0, v1 := r0, r1
		Fill(7, "ve", NoHints(), &v0, &v1)
		return v0, v1
	case Watch:
		defer func(call Call) { call.Leave("ve", r0, r1) }(Enter(7, text, Unnamed{}))
	}
	if text == "" {
		panic("no text")
	}
	return strconv.Atoi(text)
}

// observe runs calls as a process that was given no environment, and returns what the guard reported.
func observe(t *testing.T, mutant trial.Mutant, calls func()) trial.Hit {
	t.Helper()
	t.Setenv(runEnv, "")
	t.Setenv(testEnv, "")
	state := t.TempDir()
	run, err := trial.OpenFolder(state, trial.Run{Mutant: mutant, Alone: true})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(run.Path, "test-"+strconv.Itoa(os.Getppid())), []byte(`a "test"`), 0o600))
	join(state)
	defer current.Store(nil)
	defer hits.Close()
	calls()
	return run.Hits()[`a "test"`][7]
}

func TestHits(t *testing.T) {
	assert.Equal(t, trial.Hit{
		Present: true, Absent: true, Kind: trial.Number, Sample: []byte(`"rare|int|"`),
		Calls: []trial.Call{{Args: `"x", _`, Result: "0, *strconv.NumError{…}"}, {Args: `"12", _`, Result: "12"}},
	}, observe(t, trial.Mutant{}, func() {
		_, _ = parse("x", 0)
		_, _ = parse("12", 0)
	}))

	threw := observe(t, trial.Mutant{}, func() { assert.PanicsWithValue(t, "no text", func() { _, _ = parse("", 0) }) })
	assert.True(t, threw.Threw && threw.ErrorPathOnly())

	late := observe(t, trial.Mutant{}, func() {
		for range busyCalls {
			_, _ = parse("x", 0)
		}
		_, _ = parse("1", 0)
	})
	assert.Equal(t, `"busy|int|"`, string(late.Sample))

	assert.Equal(t, trial.Hit{Wrong: "-7"}, observe(t, trial.Mutant{Guard: 7, Value: "low", Small: true}, func() {
		number, err := parse("x", 0)
		assert.Equal(t, []any{-7, nil}, []any{number, err})
	}))
}

func TestGuardsAllocateNothingThatATestCouldCount(t *testing.T) {
	count := func() { assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = parse("12", 0) })) }
	count()
	observe(t, trial.Mutant{}, count)
}

func BenchmarkIdleGuard(b *testing.B) {
	current.Store(&step{})
	defer current.Store(nil)
	for b.Loop() {
		_, _ = parse("12", 0)
	}
}
