package hooks

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// written is a hollow test of the agent's, of which nobody has been told.
type written struct {
	name, file, tree string
	// switched is set once the agent has changed branch since.
	switched bool
}

// play is one random session. The agent's tests are named own-N, and everyone else's their-N.
type play struct {
	*world
	random   *rand.Rand
	count    int
	hollow   int
	untold   []written
	branches map[string][]string
	// homeIsPersons is set once the person has edited the main checkout, to which the agent then does not return.
	homeIsPersons bool
}

func (p *play) name(prefix string) string {
	p.count++
	return fmt.Sprint(prefix, p.count)
}

func (p *play) chance(in int) bool         { return p.random.IntN(in) == 0 }
func (p *play) pick(from ...string) string { return from[p.random.IntN(len(from))] }

func (p *play) do(script string) {
	p.t.Log(script)
	p.run(script)
}

func (p *play) theirs(branch string) string {
	return fmt.Sprintf("theirs %s %s %s; ", p.pick("shared", "other"), p.name("their-"), branch)
}

func (p *play) write() {
	const mostOnCards = 6
	test := written{name: p.name("own-"), file: p.pick("shared", "other", p.name("new")), tree: p.cwd}
	if p.chance(3) || p.hollow == mostOnCards {
		p.do("sound " + test.file + " " + test.name)
		return
	}
	p.do("hollow " + test.file + " " + test.name)
	p.hollow, p.untold = p.hollow+1, append(p.untold, test)
}

// hear requires that the agent is held for nothing but its own tests, and notes what it and the person now know.
func (p *play) hear(reply said) {
	p.t.Logf("%q: %v", reply.held(), reply.SystemMessage)
	require.Equal(p.t, reply.Reason != "", len(reply.held()) > 0, reply)
	for _, name := range reply.held() {
		require.Contains(p.t, name, "own-", "held for work that is not its own")
	}
	require.NotRegexp(p.t, `fewer|hollow \S+ their-|before the task[^\n]*own-`, reply.String())
	p.untold = slices.DeleteFunc(p.untold, func(test written) bool {
		inOtherTree := slices.ContainsFunc(strings.Split(reply.SystemMessage, "\n"), func(note string) bool {
			return strings.Contains(note, " in "+test.tree+", where") && (strings.Contains(note, test.file+".test.mjs") || strings.Contains(note, " more in "))
		})
		return slices.Contains(reply.held(), test.name) || strings.Contains(reply.SystemMessage, " "+test.name+":") || inOtherTree ||
			test.switched && strings.Contains(reply.SystemMessage, "did not check the task's commits")
	})
}

// finish plays an agent that claims to be done until it is let go.
func (p *play) finish(stop func(continuing bool) said) {
	const patience = 6
	for blocks := 0; ; blocks++ {
		require.Less(p.t, blocks, patience, "held for ever")
		reply := stop(blocks > 0)
		if p.hear(reply); reply.Reason == "" {
			return
		}
		switch p.random.IntN(3) {
		case 0:
			p.do("repair " + reply.held()[0])
		case 1:
			p.write()
		}
	}
}

func (p *play) endTurn() {
	p.t.Log("stop in", p.cwd)
	p.finish(func(continuing bool) said { return p.send("Stop", fields{"stop_hook_active": continuing}) })
	require.Empty(p.t, p.untold, "passed unmentioned")
}

func (p *play) switchBranch() {
	p.branches[p.cwd] = append(p.branches[p.cwd], strings.TrimSpace(p.run("git branch --show-current")))
	fresh := p.name("branch")
	p.do("commit; " + p.pick(
		"git checkout -qb "+fresh,
		"git checkout -q --no-track -b "+fresh+" origin/main",
		p.theirs(fresh)+"git fetch -q; git checkout -q "+fresh,
		"git checkout -q "+p.pick(p.branches[p.cwd]...),
	))
	for i := range p.untold {
		p.untold[i].switched = true
	}
}

func (p *play) subagent() {
	id, parent := p.name("a1b2c3")+"0000", p.cwd
	p.t.Log("subagent", id)
	p.hear(p.send("Stop", inBackground("subagent")))
	if p.chance(3) {
		p.write()
		require.Zero(p.t, p.subagentStops(id, false), "held for its parent's files")
		return
	}
	p.enter("agent-" + id)
	p.write()
	p.do("commit")
	p.finish(func(continuing bool) said { return p.subagentStops(id, continuing) })
	require.False(p.t, slices.ContainsFunc(p.untold, func(test written) bool { return test.tree == p.cwd }), "passed unmentioned")
	p.do("commit")
	if p.cwd = parent; p.chance(2) {
		p.do("commit; git merge -q --no-edit agent-" + id)
	}
}

func (p *play) moveOn() {
	switch {
	case p.cwd != p.Dir && !p.homeIsPersons && p.chance(2):
		p.t.Log("back to the main checkout")
		p.cwd = p.Dir
	case p.cwd != p.Dir && p.chance(2):
		p.homeIsPersons = true
		p.do("cd ../../..; hollow shared " + p.name("their-"))
	default:
		p.enter(p.name("job"))
		p.t.Log("into", p.cwd)
	}
}

func (p *play) step() {
	switch p.random.IntN(15) {
	case 0, 1, 2:
		p.write()
	case 3:
		p.do(p.pick("commit", "commit; commit --amend", "commit; git push -q origin HEAD:main 2>/dev/null || true"))
	case 4, 5, 6:
		p.do("commit; " + p.theirs("main") + p.pick(
			"git pull -q --no-rebase --no-edit origin main", "git pull -q --rebase origin main",
			"git fetch -q; git merge -q --no-edit origin/main", "git fetch -q; git rebase -q origin/main",
		))
	case 7, 8:
		p.switchBranch()
	case 9:
		p.subagent()
	case 10, 11:
		p.moveOn()
	case 12:
		p.endTurn()
		p.session = p.name("fork")
		p.t.Log(p.session)
		p.start("fork")
	case 13:
		p.start("compact")
	default:
		p.endTurn()
	}
}

// GUTCHECK_TEST_SESSIONS plays more of them.
func TestRandomSessions(t *testing.T) {
	sessions, err := strconv.Atoi(cmp.Or(os.Getenv("GUTCHECK_TEST_SESSIONS"), "20"))
	require.NoError(t, err)
	for seed := range uint64(sessions) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := &play{random: rand.New(rand.NewPCG(seed, 1)), branches: map[string][]string{}}
			before := p.pick("", "git checkout -qb feature; hollow shared their-committed; commit; ") + p.pick("", "hollow other their-uncommitted")
			t.Log(before)
			p.world = newWorld(t, before)
			p.start("startup")
			for range 12 {
				p.step()
			}
			p.endTurn()
		})
	}
}
