package node

import (
	"context"
	"sync/atomic"
	"time"
)

// lane lets short runs wait for the process that is warm, until they have waited as long as another takes to start.
type lane struct {
	taken    chan struct{}
	patience atomic.Int64
}

func newLane() *lane { return &lane{taken: make(chan struct{}, 1)} }

// noteStart adds time that a new process would need too.
func (l *lane) noteStart(took time.Duration) { l.patience.Add(int64(took)) }

func (l *lane) enter(ctx context.Context) (leave func()) {
	started := time.Now()
	defer func() { l.patience.Add(-int64(time.Since(started))) }()
	select {
	case l.taken <- struct{}{}:
		return func() { <-l.taken }
	case <-time.After(time.Duration(l.patience.Load())):
	case <-ctx.Done():
	}
	return func() {}
}
