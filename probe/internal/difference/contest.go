package difference

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/difference/spell"
	"gutcheck/probe/internal/difference/value"
	"gutcheck/probe/internal/difference/vary"
	"gutcheck/probe/internal/plan"
)

const (
	mostInputs = 4000
	mostVisits = 120
	// leastInputs are tried even if that takes up to patience times the budget.
	leastInputs = 400
	patience    = 3

	endedProcess = "an input ended or hung the process"
)

// contest is the search through one function.
type contest struct {
	Task
	plan     *plan.Plan
	function *plan.Target
	rivals   []*rival
	varier   *vary.Varier
	settings map[string]spell.Setting
	obstacle string
	// place is a name in the path of the copy, and of its home and temporary folders.
	place []byte
	// searching is false in a run that only confirms.
	searching bool
	// ownOnly is set where made-up inputs could reach something that lasts.
	ownOnly bool

	visits, inputs int
	spent          time.Duration
	tried          map[string]bool
	// queues hold the neighbours of each parent that are still to be tried, and urgent what lies near a threshold.
	queues [][]candidate
	urgent []candidate
	// parents are the tests' inputs, and those that took a new way through the function.
	parents  []*value.Value
	near     map[int][]*value.Value
	wayOf    map[*value.Value]string
	ways     map[string]bool
	outcomes map[string]bool
	// bisected counts the searches for a threshold between each two ways.
	bisected map[[2]string]int
	turn     int
	// exhausted is set once no new input could be made.
	exhausted bool
}

// candidate is an input, and the one that it was made from.
type candidate struct {
	input, parent *value.Value
	isOwn         bool
	// beyond is the far end of the range that the input helps to narrow.
	beyond *value.Value
}

func newContests(p *plan.Plan, tasks []Task, place string) (rivals []*rival, contests []*contest) {
	byTarget := map[int]*rival{}
	for _, task := range tasks {
		c := &contest{
			Task: task, plan: p, place: []byte(place), function: p.Targets[task.Function], tried: map[string]bool{}, ways: map[string]bool{},
			near: map[int][]*value.Value{}, wayOf: map[*value.Value]string{}, outcomes: map[string]bool{}, bisected: map[[2]string]int{},
		}
		for _, target := range task.Rivals {
			if byTarget[target] == nil {
				byTarget[target] = newRival(p, p.Targets[target])
				rivals = append(rivals, byTarget[target])
			}
			if r := byTarget[target]; r.refusal == "" {
				c.rivals, r.contests = append(c.rivals, r), append(r.contests, c)
			}
		}
		if len(c.rivals) > 0 {
			versions := append(slices.Concat(list.Map(c.rivals, (*rival).versions)...), textOf(c.function.Document.Content, c.function.Function))
			if c.ownOnly = task.HasAccess && hasOtherEffects(c.function.Document, list.Distinct(versions)); c.ownOnly {
				c.obstacle = "it may use what tests are allowed outside the copy, so only their own inputs were tried"
			}
			c.varier = vary.New(vary.Read(c.source()), func(text string) bool { return p.Secrets.Text(text) != text })
			contests = append(contests, c)
		}
	}
	return rivals, contests
}

// begin readies the contest for a run, and reports whether it needs one.
func (c *contest) begin(maySearch bool) bool {
	c.searching = maySearch && c.visits == 0 && (c.obstacle == "" || c.ownOnly)
	for _, r := range c.rivals {
		if w := r.witness; w != nil && w.contest == c && !w.confirmed {
			w.due = true
		}
	}
	return c.searching || len(c.due()) > 0
}

// due lists the rivals whose differences this run is to confirm.
func (c *contest) due() []*rival {
	return list.Filter(c.rivals, func(r *rival) bool { return r.witness != nil && r.witness.contest == c && r.witness.due })
}

func (c *contest) files() []string {
	var files []string
	for _, r := range c.due() {
		if file, _, _ := strings.Cut(r.witness.test, "::"); slices.Contains(c.Files, file) && !c.searching {
			files = append(files, file)
			continue
		}
		return c.Files
	}
	if files == nil {
		return c.Files
	}
	return files
}

// awaitClock lets the second pass in which a difference was found, where that may rest on the time.
func (c *contest) awaitClock(ctx context.Context) {
	for _, r := range c.due() {
		if readsClock.Match(c.function.Document.Content) {
			select {
			case <-ctx.Done():
			case <-time.After(time.Until(r.witness.foundAt.Truncate(time.Second).Add(time.Second))):
			}
		}
	}
}

func (c *contest) end() {
	for _, r := range c.due() {
		r.witness, r.doubt = nil, cmp.Or(r.doubt, "a difference did not show again in a fresh process")
	}
}

// open lists the rivals for which a better input is still wanted.
func (c *contest) open(isOwn bool) []*rival {
	return list.Filter(c.rivals, func(r *rival) bool { return c.searching && r.wants(isOwn) })
}

// isSpent reports whether the contest has had a share of its budget.
func (c *contest) isSpent(share float64) bool {
	spent, inputs := float64(c.spent)/float64(c.Budget)/share, float64(c.inputs)/share
	return inputs >= mostInputs || spent >= patience || spent >= 1 && inputs >= leastInputs
}

// share spreads the budget over the calls that are expected, since each may bring a better start.
func (c *contest) share() float64 {
	const overrun = 1.5
	if c.visits > c.Calls {
		return overrun - (overrun-1)*float64(c.Calls)/float64(c.visits)
	}
	return float64(c.visits) / float64(c.Calls)
}

func (c *contest) isNew(input *value.Value) bool {
	key := string(input.JSON())
	isNew := !c.tried[key]
	c.tried[key] = true
	return isNew
}

func (c *contest) adopt(parent *value.Value) {
	const mostNeighbours = 600
	c.parents = append(c.parents, parent)
	c.queues = append(c.queues, nil)
	c.queues[len(c.queues)-1] = list.Map(c.varier.Neighbours(parent, mostNeighbours), func(input *value.Value) candidate {
		return candidate{input: input, parent: parent}
	})
}

// candidates takes the neighbours of all parents in turn, and as many inputs that are made by chance.
func (c *contest) candidates(count int) []candidate {
	batch := c.urgent
	c.urgent = nil
	for tries := 0; len(batch) < count && tries < 4*count && len(c.parents) > 0; tries++ {
		var next candidate
		if c.queues = slices.DeleteFunc(c.queues, func(queue []candidate) bool { return len(queue) == 0 }); tries%2 == 0 && len(c.queues) > 0 {
			c.turn = (c.turn + 1) % len(c.queues)
			next, c.queues[c.turn] = c.queues[c.turn][0], c.queues[c.turn][1:]
		} else {
			next.parent = c.varier.Pick(c.pool(tries))
			next.input = c.varier.Stray(next.parent)
		}
		if c.isNew(next.input) {
			batch = append(batch, next)
		}
	}
	c.exhausted = len(batch) == 0
	return batch
}

// pool mostly gives the inputs that come nearest to what is still open: those that run a changed line, each in its turn.
func (c *contest) pool(turn int) []*value.Value {
	var goals []int
	for _, r := range c.open(false) {
		goals = append(goals, list.Filter(r.goals, func(id int) bool { return len(c.near[id]) > 0 })...)
	}
	if len(goals) == 0 || turn%3 == 0 {
		return c.parents
	}
	return c.near[goals[(c.inputs+turn/2)%len(goals)]]
}

// approach keeps the tests' inputs that reach each guard, switch or mark, and a few short others.
func (c *contest) approach(tried candidate, reached []int) {
	const mostOwn, mostMade = 24, 4
	for _, id := range reached {
		switch near := c.near[id]; {
		case len(near) < mostMade || tried.isOwn && len(near) < mostOwn:
			c.near[id] = append(near, tried.input)
		case tried.input.Size() < near[mostMade-1].Size():
			near[mostMade-1] = tried.input
		}
	}
}

// steer notes the way that an input took. One that is new is built on, and where it parts from that of its neighbour,
// the threshold between them is sought.
func (c *contest) steer(tried, previous candidate, way string) {
	const mostParents, mostBisections = 60, 2
	if c.wayOf[tried.input] = way; !c.ways[way] && !tried.isOwn && len(c.parents) < mostParents+c.visits {
		c.adopt(tried.input)
	}
	c.ways[way] = true
	near := tried.parent
	if tried.beyond != nil && previous.beyond == tried.beyond && previous.parent == near {
		near = previous.input
	}
	if ways := [2]string{c.wayOf[near], way}; near != nil && ways[0] != way && (tried.beyond != nil || c.bisected[ways] < mostBisections) {
		if c.bisect(near, tried.input) && tried.beyond == nil {
			c.bisected[ways]++
		}
	}
}

func (c *contest) bisect(near, far *value.Value) bool {
	const mostUrgent = 100
	between := c.varier.Between(near, far)
	if len(between) == 0 || len(c.urgent) > mostUrgent {
		return false
	}
	for _, input := range append(between, far) {
		c.urgent = append(c.urgent, candidate{input: input, parent: near, beyond: far})
	}
	return true
}
