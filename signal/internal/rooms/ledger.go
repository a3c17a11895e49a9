package rooms

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// ledger is how much of a room is in the database. The room's lock guards it.
type ledger struct {
	// epoch is 0 until the room has first been saved.
	epoch int64
	// version counts changes, and saved is the last that is on the disk. queued is set while the saver knows of more.
	version, saved int
	queued         bool
	waiters        []waiter
	// aliases are those on the disk.
	aliases []string
}

type waiter struct {
	version int
	outcome chan<- error
}

// markUnsaved needs the room's lock.
func (r *room) markUnsaved() {
	if l := &r.ledger; !l.queued && !r.lost {
		l.queued, l.version = true, l.version+1
		r.env.saver.add(r)
	}
}

// whenSaved returns a channel for saver.await, or nil if every change so far is saved. It needs the room's lock.
func (r *room) whenSaved() <-chan error {
	if r.hub.Changed() {
		r.markUnsaved()
	}
	l := &r.ledger
	if l.saved == l.version {
		return nil
	}
	outcome := make(chan error, 1)
	l.waiters = append(l.waiters, waiter{l.version, outcome})
	r.env.saver.hurry.Ring()
	return outcome
}

// AwaitSaved returns once every change to a room of this server is on the disk.
func (g *Registry) AwaitSaved(code string) error { return g.find(code).awaitSaved() }

// flush has the next save be whole.
func (r *room) flush() {
	r.mu.Lock()
	defer r.unlock()
	r.hub.Flush()
}

func (r *room) awaitSaved() error {
	r.mu.Lock()
	saved := r.whenSaved()
	r.mu.Unlock()
	return r.env.saver.await(saved)
}

func (l *ledger) tell(version int, err error) {
	l.waiters = slices.DeleteFunc(l.waiters, func(w waiter) bool {
		if w.version <= version {
			w.outcome <- err
		}
		return w.version <= version
	})
}

func (r *room) storedEpoch() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ledger.epoch
}

// record returns the room as it is to be stored, and that version.
func (r *room) record() (_ store.Room, version int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := &r.ledger
	l.queued = false
	stored := store.Room{Code: r.code, Record: new(r.hub.Record()), Epoch: l.epoch, Owner: r.owner, Occupied: r.occupied}
	if !slices.Equal(r.aliases, l.aliases) {
		stored.Aliases = append([]string{}, r.aliases...)
	}
	if r.closed && !r.lost {
		stored.Record = nil
	}
	return stored, l.version
}

// saveEnded takes the outcome for what record gave. It reports whether the room is now deleted.
func (r *room) saveEnded(version int, stored store.Room, err error) (deleted bool) {
	r.mu.Lock()
	defer r.unlock()
	l := &r.ledger
	if l.tell(version, err); err != nil {
		r.hub.NotStored(stored.Record)
		r.markUnsaved()
		return false
	}
	if stored.Aliases != nil {
		l.aliases = stored.Aliases
	}
	l.epoch, l.saved = max(l.epoch, 1), version
	for _, m := range r.members {
		m.outlet.saved(version)
	}
	return stored.Record == nil
}
