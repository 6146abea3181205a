package vary

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gutcheck/probe/internal/difference/value"
)

// roundNumbers are thresholds that code often names by a constant from elsewhere.
var roundNumbers = []float64{2, 3, 5, 7, 10, 12, 24, 30, 60, 100, 128, 256, 365, 1000, 1024, 3600, 65536, 86400, 1e6, 1 << 20}

func numberOf(v *value.Value) float64 {
	n, _ := strconv.ParseFloat(v.Text, 64) // out of range is infinite, and so left alone
	return n
}

// withNumber returns nil if the value's type cannot hold the number.
func (c *Clues) withNumber(v *value.Value, n float64) *value.Value {
	isWhole := n == math.Trunc(n)
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0) || n < 0 && strings.HasPrefix(v.From, "uint"):
		return nil
	case isWhole && (v.Kind == value.Int || c.Language == "javascript") && math.Abs(n) < 1e21:
		return (&value.Value{Kind: value.Int, Type: v.Type, From: v.From}).WithText(big.NewFloat(n+0).Text('f', 0))
	case v.Kind == value.Float || v.Type == "" && c.takesFractions(v.Name):
		return &value.Value{Kind: value.Float, Type: v.Type, From: v.From, Text: strconv.FormatFloat(n, 'g', -1, 64)}
	}
	return nil
}

// limits lists the ends of a whole number's range, if the function speaks of such.
func (c *Clues) limits(v *value.Value) []string {
	if v.Kind != value.Int || !c.says(c.Function, `\bNAME\.M(?:ax|in)(?:Ui|I)nt`, "math") && !c.says(c.Function, `M(?:AX|IN)_NAME`, "SAFE_INTEGER") {
		return nil
	}
	if c.Language == "javascript" {
		return []string{"9007199254740991", "9007199254740992", "-9007199254740991"}
	}
	return []string{"2147483647", "2147483648", "4294967295", "4294967296", "9223372036854775807", "-9223372036854775808", "18446744073709551615"}
}

// numbersNear lists the literals and their neighbours, and what would bring the other numbers of the input to one.
func (c *Clues) numbersNear(n float64, others []float64) []float64 {
	found, sum := []float64{0, 1, -1, -n, n + 1, n - 1}, 0.0
	for _, other := range others {
		sum += other
	}
	for _, literal := range c.numbers {
		found = append(found, literal, literal+1, literal-1)
	}
	for _, other := range others[:min(len(others), 4)] {
		found = append(found, other, other+1, other-1)
	}
	found = append(found, n+0.5, 0.5, 2*n, math.Trunc(n/2))
	for _, literal := range c.numbers {
		found = append(found, literal-sum, -literal, literal-0.5, literal*0.9999)
	}
	for _, round := range roundNumbers {
		found = append(found, round, round-1)
	}
	return found
}

func (c *Clues) anyNumber(random *rand.Rand, n float64, others []float64) float64 {
	known := func() float64 {
		if len(c.numbers) > 0 && random.IntN(3) > 0 {
			return pick(random, c.numbers)
		}
		return pick(random, roundNumbers)
	}
	var made float64
	switch random.IntN(9) {
	case 0:
		made = known() * known()
	case 1:
		made = math.Round(known() / pick(random, slices.Concat(others, []float64{2, 10})))
	case 2:
		made = float64(random.IntN(130))
	case 3:
		made = math.Round(n * 2 * random.Float64())
	case 4: // of a size that was seen, since a huge count can fill the memory
		made = math.Pow(pick(random, []float64{2, 10, 1000, 1024}), float64(random.IntN(12))) * pick(random, []float64{1, 1, 0.9999, 0.9995, 1.5, 10})
		if made > 1e6 && made > 1000*math.Abs(n) {
			made = n
		}
	case 5:
		return math.Round((n+random.NormFloat64())*1000) / 1000
	case 6:
		return -n
	default:
		return pick(random, c.numbersNear(n, others))
	}
	return made + pick(random, []float64{0, 0, 0, 1, -1})
}

// Between returns inputs that lie between two which differ in one number, in order. Where the two took different
// ways through the function, one of its thresholds lies there.
func (c *Clues) Between(a, b *value.Value) []*value.Value {
	const steps = 8
	path, ok := onlyDifference(a, b)
	if !ok || !a.At(path).Is(value.Int, value.Float) || !b.At(path).Is(value.Int, value.Float) {
		return nil
	}
	from, to := numberOf(a.At(path)), numberOf(b.At(path))
	var inputs []*value.Value
	for step, last := 1.0, from; step < steps; step++ {
		n := math.Round(from + (to-from)*step/steps)
		if made := c.withNumber(a.At(path), n); made != nil && n != last && min(from, to) < n && n < max(from, to) {
			inputs, last = append(inputs, a.With(path, made)), n
		}
	}
	return inputs
}

func onlyDifference(a, b *value.Value) (path value.Path, ok bool) {
	if len(a.Parts) != len(b.Parts) || len(a.Parts) == 0 {
		return nil, len(a.Parts) == len(b.Parts)
	}
	for i := range a.Parts {
		if value.Same(a.Parts[i], b.Parts[i]) {
			continue
		}
		rest, isOne := onlyDifference(a.Parts[i], b.Parts[i])
		if ok || !isOne {
			return nil, false
		}
		path, ok = append(value.Path{i}, rest...), true
	}
	return path, ok
}
