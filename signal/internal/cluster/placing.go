package cluster

import (
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

func (n *node) Resolve(code string) (string, error) {
	if own := n.rooms.Resolve(code); own != "" {
		return own, nil
	}
	own, err := n.Store.RoomOf(code)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	return own, err
}

func (n *node) Join(a *rooms.Applicant, client rooms.Line) (p rooms.Place, err error) {
	if a.User.Room != "" && !n.rooms.Has(a.Code) {
		if err := n.Store.ReserveRoom(n.id, a.Code, hub.Record{Game: a.Join.Game, Reserved: a.User.Room}); err != nil {
			return nil, err
		}
	}
	switch {
	case a.Code != "":
		err = n.atOwner(a.Code,
			func() (err error) { p, err = n.rooms.Admit(a, client); return err },
			func(owner string) (err error) { p, err = n.forwardAnyWay(owner, a, client); return err })
		return p, err
	case a.Join.Quick:
		return n.joinStranger(a, client)
	default:
		return n.rooms.Admit(a, client)
	}
}

func (n *node) Operate(op rooms.Operation) error {
	return n.atOwner(op.Room, func() error { return n.rooms.Operate(op) }, func(owner string) error {
		_, err := n.call(owner, call{Operate: &op})
		return err
	})
}

// atOwner does something with a room: here if this node has it or can take it over, or else there,
// at the address of the node that has it. It tries again for as long as the room is between owners.
func (n *node) atOwner(code string, here func() error, there func(owner string) error) error {
	for began := time.Now(); ; {
		owner, err := n.locate(code)
		switch {
		case err != nil:
		case owner == "":
			err = here()
		default:
			err = there(owner)
		}
		if !refuse.Is(err, refuse.ErrMoved) || time.Since(began) > n.Lease*3/2 {
			return err
		}
		if !n.Work.Sleep(n.Lease / 40) {
			return refuse.ErrRestarting
		}
	}
}

// locate returns the address of the node that has a room, or "" if that is this one by now.
func (n *node) locate(code string) (owner string, err error) {
	if n.rooms.Has(code) {
		return "", nil
	}
	found, err, _ := n.takes.Do(code, func() (any, error) {
		w, err := n.Store.FindRoom(code)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return "", refuse.ErrNoRoom
		case err != nil || n.rooms.Has(code):
			return "", err
		case w.Live && w.ID != n.id:
			return w.URL, nil
		case handedOver(w) || w.ID == n.id || n.lease.Settled():
			return "", n.take(code, w)
		}
		return "", refuse.ErrMoved
	})
	owner, _ = found.(string)
	return owner, err
}

func handedOver(w store.Whereabouts) bool { return w.URL == "" }

func (n *node) take(code string, from store.Whereabouts) error {
	if !n.Serving() {
		return refuse.ErrMoved
	}
	saved, err := n.Store.TakeRoom(n.id, code, from.Epoch)
	if errors.Is(err, store.ErrNotFound) {
		return refuse.ErrMoved
	}
	if err != nil {
		return err
	}
	id := n.rooms.Restore(saved)
	n.Monitor.Info("room taken over", "room", id, "from", from.ID, "epoch", saved.Epoch)
	if !handedOver(from) && from.ID != n.id { // It may have lost only the database, and still have the room's players.
		n.Work.Go(func() { _, _ = n.call(from.URL, call{Taken: &taken{code, saved.Epoch}}) })
	}
	return nil
}
