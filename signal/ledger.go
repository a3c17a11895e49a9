package signal

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// ledger is how much of a room is in the database. The room's lock guards it.
type ledger struct {
	// epoch is 0 until the room has first been saved.
	epoch int64
	// version counts changes, and saved is the last that is on the disk. queued is set while the saver knows of more.
	version, saved int
	queued         bool
	// results wait to be saved with the room.
	results []store.Result
	waiters []waiter
}

type waiter struct {
	version int
	outcome chan<- error
}

// markUnsaved needs the room's lock.
func (r *room) markUnsaved() {
	if l := &r.ledger; !l.queued && !r.lost {
		l.queued, l.version = true, l.version+1
		r.server.rooms.saver.add(r)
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
	nudge(r.server.rooms.saver.hurry)
	return outcome
}

func (g *registry) awaitSaved(r *room) error {
	r.mu.Lock()
	saved := r.whenSaved()
	r.mu.Unlock()
	return g.saver.await(saved)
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
	s, l := r.server, &r.ledger
	for _, verdict := range r.hub.TakeVerdicts() {
		id := "res_" + s.blind("result", fmt.Sprint(r.code, " ", verdict.MatchID, " ", verdict.Entrants[0].ID))
		l.results = append(l.results, store.Result{ID: id, Room: r.code, Ended: time.Now(), Verdict: verdict, Announce: s.config.OnResult != nil})
	}
	l.queued = false
	stored := store.Room{Code: r.code, Record: new(r.hub.Record()), Epoch: l.epoch, Owner: r.owner, Occupied: r.occupied, Results: l.results}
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
		r.markUnsaved()
		return false
	}
	l.epoch, l.saved, l.results = max(l.epoch, 1), version, nil
	for _, m := range r.members {
		m.outlet.saved(version)
	}
	if len(stored.Results) > 0 {
		nudge(r.server.announcer.wake)
	}
	return stored.Record == nil
}
