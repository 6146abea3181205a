package proc

import (
	"strings"
	"sync"
)

const keptAtEachEnd = 128 << 10

// clippedBuffer keeps the start and the end of a stream, so that a flood of output costs no memory.
type clippedBuffer struct {
	mutex      sync.Mutex
	head, tail []byte
	clipped    bool
}

func (b *clippedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	room := min(len(data), keptAtEachEnd-len(b.head))
	b.head = append(b.head, data[:room]...)
	b.tail = append(b.tail, data[room:]...)
	if len(b.tail) > 2*keptAtEachEnd {
		b.tail, b.clipped = append(b.tail[:0], b.tail[len(b.tail)-keptAtEachEnd:]...), true
	}
	return len(data), nil
}

func (b *clippedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	gap := ""
	if b.clipped {
		gap = "\n[output cut]\n"
	}
	return strings.ToValidUTF8(string(b.head)+gap+string(b.tail), "\uFFFD")
}
