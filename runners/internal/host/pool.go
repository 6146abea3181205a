package host

import (
	"slices"
	"sync"
)

// Worker is a Process, or a struct that embeds one.
type Worker interface {
	Alive() bool
	Stop()
}

// Pool keeps idle processes warm. It is safe for concurrent use.
type Pool[W Worker] struct {
	// Size is how many it keeps, and is at least one. Past that, the one that was idle for longest is stopped.
	Size  int
	mutex sync.Mutex
	idle  []W
}

// Take removes and returns the latest worker that is alive and fits. A nil function fits all.
func (p *Pool[W]) Take(fits func(W) bool) (found W, ok bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, worker := range slices.Backward(p.idle) {
		if worker.Alive() && (fits == nil || fits(worker)) {
			p.idle = slices.Delete(p.idle, i, i+1)
			return worker, true
		}
	}
	return found, false
}

// Release keeps a worker if it is alive.
func (p *Pool[W]) Release(worker W) {
	if !worker.Alive() {
		worker.Stop()
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.idle = append(p.idle, worker); len(p.idle) > max(1, p.Size) {
		p.idle[0].Stop()
		p.idle = p.idle[1:]
	}
}

// Close stops the idle workers.
func (p *Pool[W]) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, worker := range p.idle {
		worker.Stop()
	}
	p.idle = nil
}
