package sandbox

import (
	"io/fs"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// child is one name in a folder. Its mode holds the type and the permissions.
type child struct {
	name  string
	mode  fs.FileMode
	stamp stamp
}

// stamp is what a file's metadata says of its content. Changed moves on every write, even one that puts Modified back.
type stamp struct{ Size, Modified, Changed int64 }

func (s stamp) appendTo(record []byte) []byte {
	for _, number := range [...]int64{s.Size, s.Modified, s.Changed} {
		record = byteOrder.AppendUint64(record, uint64(number))
	}
	return record
}

// below is path.Join for a clean folder and one name, at a fraction of its cost.
func below(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// walkers spreads the folders of one walk over the cores.
type walkers struct{ errgroup.Group }

func newWalkers() *walkers {
	w := &walkers{}
	w.SetLimit(runtime.NumCPU())
	return w
}

// visit works at once if no core is free, since to wait for one in the middle of a walk could block them all.
func (w *walkers) visit(work func() error) error {
	if w.TryGo(work) {
		return nil
	}
	return work()
}
