package host

import (
	"bytes"
	"encoding/json"
	"sync"
)

const keptOutput = 64 << 10

var eventStart = []byte(`{"gutcheck":`)

// inbox picks the events out of a stream that tests may print to as well. Writing to it never blocks.
type inbox struct {
	mutex         sync.Mutex
	line, printed []byte
	events        []Event
	arrived       chan struct{}
}

func newInbox() *inbox { return &inbox{arrived: make(chan struct{}, 1)} }

func (b *inbox) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for piece := range bytes.Lines(data) {
		b.line = append(b.line, piece...)
		isEvent := bytes.HasPrefix(b.line, eventStart)
		if piece[len(piece)-1] != '\n' && (isEvent || len(b.line) < keptOutput) {
			continue
		}
		if next := (Event{}); isEvent && json.Unmarshal(b.line, &next) == nil {
			next.Printed, b.printed = string(b.printed), nil
			b.events = append(b.events, next)
			select {
			case b.arrived <- struct{}{}:
			default:
			}
		} else if b.printed = append(b.printed, b.line...); len(b.printed) > 2*keptOutput {
			b.printed = append(b.printed[:0], b.printed[len(b.printed)-keptOutput:]...)
		}
		b.line = b.line[:0]
	}
	return len(data), nil
}

// take returns the events that are new, and what was printed after them.
func (b *inbox) take() (events []Event, printed string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	events, b.events = b.events, nil
	return events, string(b.printed)
}
