package flow_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/langs"
)

// generator writes small JavaScript functions over few variables, so that their checks often bear on each other.
type generator struct{ *rand.Rand }

// pick fills in one of the templates: T is a term, V a value, C a condition and S some statements.
func (g generator) pick(depth int, templates ...string) string {
	var text strings.Builder
	for _, char := range templates[g.IntN(len(templates))] {
		switch {
		case char == 'T':
			text.WriteString(g.pick(0, "a", "a", "a", "b", "c", "o.n", "p.n", "shared"))
		case char == 'V':
			text.WriteString(g.pick(0, "T", "T", "0", "0", "1", "-T", "T - 1"))
		case char == 'C' && depth > 0 && g.IntN(3) == 0:
			text.WriteString(g.pick(depth-1, "C && C", "(C || C)", "!(C)"))
		case char == 'C':
			text.WriteString(g.pick(0, "T === V", "T !== V", "T < V", "T > 0", "T <= V", "V >= T", "T", "!T", "step() > T"))
		case char == 'S' && depth > 0 && g.IntN(3) > 0:
			text.WriteString(g.pick(depth-1, "S S", "if (C) { S }", "if (C) { S } else { S }", "if (C) return V; S", "if (C) { S } else if (C) { S }",
				"for (let i = 0; i !== 2; i++) { S if (C) break; S }", "while (C) { S if (tired()) break; }", "try { S if (C) throw 1; S } catch { S }"))
		case char == 'S':
			text.WriteString(g.pick(0, "T = V;", "T = V;", "T--;", "step();", "return V;", "return C ? V : V;", "[T] = [V];", "(() => { T = V; })();"))
		default:
			text.WriteRune(char)
		}
	}
	return text.String()
}

const comparePairs = `
const values = [-1, 0, 1, 2];
function behaviour(text) {
  const f = new Function('env', 'with (env) return ' + text), seen = [];
  for (const a of values) for (const b of values) for (const n of values) for (const isAlias of [false, true]) {
    const o = { n }, p = isAlias ? o : { n: b };
    const env = { shared: 1 - n, steps: 0, rounds: 0, tired: () => ++env.rounds > 2, step: () => (o.n--, env.shared++, env.steps++) };
    seen.push([f(env)(a, b, o, p), o, p, env]);
  }
  return JSON.stringify(seen);
}
for (const [original, edited] of JSON.parse(require('fs').readFileSync(0, 'utf8'))) {
  if (behaviour(original) !== behaviour(edited)) console.log(original + '\n' + edited);
}`

func TestEquivalentMutantsOfGeneratedFunctionsBehaveAlike(t *testing.T) {
	fixture.Need(t, "node")
	language, _ := langs.For("a.js")
	mutator, g := language.(source.Mutator), generator{rand.New(rand.NewPCG(1, 1))}
	var pairs [][2]string
	for len(pairs) < 1000 {
		text := fmt.Sprintf("function f(a, b, o, p) { let c = b; %s }", g.pick(3, "S S S return V;"))
		mutations, err := mutator.Mutations(source.NewTree("", nil), "a.js", []byte(text))
		require.NoError(t, err)
		equivalent := mutator.Equivalent("a.js", []byte(text), mutations)
		for _, m := range equivalent {
			pairs = append(pairs, [2]string{text, text[:m.Span.Start] + m.Replacement + text[m.Span.End:]})
		}
	}
	input, err := json.Marshal(pairs)
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", "-e", comparePairs)
	node.Stdin = strings.NewReader(string(input))
	differing, err := node.CombinedOutput()
	require.NoError(t, err, string(differing))
	assert.Empty(t, string(differing))
}
