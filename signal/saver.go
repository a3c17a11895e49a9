package signal

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// saver writes changed rooms to the store, many in one transaction, and without
// any room waiting for the disk.
type saver struct {
	server  *Server
	wake    chan struct{}
	failing atomic.Bool

	mu      sync.Mutex // comes after a room's
	changed []*room

	saving sync.Mutex // keeps an older record from overwriting a newer one
}

func newSaver(s *Server) *saver { return &saver{server: s, wake: make(chan struct{}, 1)} }

func (v *saver) add(r *room) {
	v.mu.Lock()
	v.changed = append(v.changed, r)
	v.mu.Unlock()
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

func (v *saver) run(stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-v.wake:
		}
		pause := 100 * time.Millisecond // gathers the next batch
		if v.save() != nil {
			pause = time.Second
		}
		select {
		case <-stop:
			return
		case <-time.After(pause):
		}
	}
}

// save returns when every change so far is on the disk. After a failure it logs
// it, and keeps the rooms for the next time.
func (v *saver) save() error {
	v.saving.Lock()
	defer v.saving.Unlock()
	v.mu.Lock()
	rooms := v.changed
	v.changed = nil
	v.mu.Unlock()
	if len(rooms) == 0 {
		return nil
	}
	records := make([]store.Room, len(rooms))
	for i, r := range rooms {
		records[i] = r.record()
	}
	err := v.server.store.SaveRooms(records)
	v.failing.Store(err != nil)
	if err != nil {
		v.server.advise("can't save rooms; they go on, but would not survive a restart", "error", err)
		for _, r := range rooms {
			r.mu.Lock()
			r.markUnsaved()
			r.mu.Unlock()
		}
	}
	return err
}

// markUnsaved needs the room's lock.
func (r *room) markUnsaved() {
	if !r.unsaved {
		r.unsaved = true
		r.server.rooms.saver.add(r)
	}
}

func (r *room) record() store.Room {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unsaved = false
	record := r.hub.Record()
	if r.closed {
		return store.Room{Code: r.code}
	}
	return store.Room{Code: r.code, Record: &record}
}
