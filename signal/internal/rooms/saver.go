package rooms

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// gatherTime lets changes that nobody waits for share a commit.
	gatherTime         = 100 * time.Millisecond
	minBatch, maxBatch = 16, 500
	// A commit that takes over stuckAfter counts as failing, until it ends.
	stuckAfter = 1500 * time.Millisecond
	// SaveTime bounds any wait for a room to be saved.
	SaveTime = 4 * time.Second
)

// ErrStuck is the trouble while that is so.
var ErrStuck = errors.New("a write to the database has not ended: the disk may hang, or another process hold a lock")

// saver writes changed rooms to the store, and no room waits for the disk meanwhile. Whatever
// changes during one commit goes into the next.
type saver struct {
	env *Config
	// lost is told of a room that another node has taken, and deleted of one that is out of the store.
	lost, deleted func(*room)
	wake, hurry   work.Bell
	finished      chan struct{}
	// batch is how many rooms go into a commit. It shrinks while that is slow, or a backlog
	// could outlast the database's timeout at every try.
	batch int

	mu      sync.Mutex // comes after a room's
	changed []*room
	// trouble is why the last commit failed. troubled is closed while there is any.
	trouble  error
	troubled chan struct{}
}

func newSaver(config *Config, lost, deleted func(*room)) *saver {
	return &saver{
		env: config, lost: lost, deleted: deleted, batch: maxBatch,
		wake: work.NewBell(), hurry: work.NewBell(), finished: make(chan struct{}), troubled: make(chan struct{}),
	}
}

func (v *saver) add(r *room) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.changed = append(v.changed, r)
	v.wake.Ring()
}

// finish waits for run to return.
func (v *saver) finish() { <-v.finished }

func (v *saver) run() {
	stop := v.env.Work.Done()
	defer close(v.finished)
	for {
		select {
		case <-stop:
			return
		case <-v.wake:
		}
		pause, hurry := gatherTime, v.hurry
		if v.save() != nil {
			pause, hurry = 5*gatherTime, nil
		}
		select {
		case <-stop:
			return
		case <-hurry:
		case <-time.After(pause):
		}
	}
}

// save returns when every change so far is on the disk. After a failure it keeps the rooms for the next time.
func (v *saver) save() (err error) {
	v.mu.Lock()
	rooms := v.changed
	v.changed = nil
	v.mu.Unlock()
	for batch := range slices.Chunk(rooms, v.batch) {
		records, versions := make([]store.Room, len(batch)), make([]int, len(batch))
		for i, r := range batch {
			records[i], versions[i] = r.record()
		}
		var lost []string
		if err == nil {
			lost, err = v.commit(records)
		}
		for i, r := range batch {
			if slices.Contains(lost, r.code) && err == nil {
				v.lost(r)
			} else if gone := r.saveEnded(versions[i], records[i], err); gone {
				v.deleted(r)
			}
		}
	}
	return err
}

func (v *saver) commit(records []store.Room) (lost []string, err error) {
	stuck := make(chan struct{})
	watch := time.AfterFunc(stuckAfter, func() {
		v.setTrouble(ErrStuck)
		close(stuck)
	})
	lost, err = v.env.Store.SaveRooms(v.env.Host.ID(), records)
	if watch.Stop() {
		v.batch = min(2*v.batch, maxBatch)
	} else {
		<-stuck
		v.batch = max(v.batch/2, minBatch)
	}
	v.setTrouble(err)
	return lost, err
}

func (v *saver) setTrouble(err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case err != nil && v.trouble == nil:
		close(v.troubled)
	case err == nil && v.trouble != nil:
		v.troubled = make(chan struct{})
		v.env.Monitor.Info("rooms are being saved again")
	}
	if v.trouble = err; err != nil {
		v.env.Monitor.Advise("can't save rooms; they go on, but would not survive a restart", "error", err)
	}
}

// failing returns why rooms can't be saved, or nil.
func (v *saver) failing() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.trouble
}

// await returns the outcome of what room.whenSaved gave. A server that is alone gives up as soon
// as there is trouble, since it goes on without the disk.
func (v *saver) await(saved <-chan error) error {
	if saved == nil {
		return nil
	}
	v.mu.Lock()
	troubled := v.troubled
	v.mu.Unlock()
	if v.env.Host.ID() != "" {
		troubled = nil
	}
	select {
	case err := <-saved:
		return err
	case <-troubled:
	case <-time.After(SaveTime):
	case <-v.env.Work.Done():
		return refuse.ErrRestarting
	}
	return ErrStuck
}
