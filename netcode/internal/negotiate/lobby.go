package negotiate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Anyone as a property's owner lets every party change it. The admin wins its ties.
const Anyone = -1

// ErrStarting is the error for an edit that comes after the point of no return.
var ErrStarting = errors.New("the match is starting")

// Host is what a Lobby needs of the program around it.
type Host interface {
	Send(to int, m Message)
	// Owner returns the one party that may change a property, or Anyone.
	Owner(property int) int
	Valid(property int, value string) bool
	// Changed tells of another party's change.
	Changed(property, by int)
}

// Lobby is one party's side of agreeing on a list of values and then starting.
//
// Each guest runs Update, Confirm, Ready and Reset with the admin, who treats a
// change from one link as its own change on the others. The admin confirms last, and
// is last to be Ready, so no guest can start until all must.
type Lobby struct {
	host        Host
	self, admin int
	now         time.Duration
	links       []lobbyLink

	data []string
	// authors has who last changed each value, for an update that leaves later.
	authors []int
	// wants is this party's Ready button. blocked keeps the admin from confirming.
	wants, blocked bool
	started        bool
}

type lobbyLink struct {
	party   int
	updates []Update
	confirm Confirm
	ready   Ready
	reset   Reset
	// fresh is set on a guest until the admin's first Reset has brought the data.
	fresh bool
}

// NewAdmin returns the admin's side, and sends every guest the data in a Reset.
func NewAdmin(now time.Duration, host Host, self int, guests []int, data []string) *Lobby {
	l := &Lobby{host: host, self: self, admin: self, now: now, data: data, authors: make([]int, len(data)), links: make([]lobbyLink, len(guests))}
	for i, guest := range guests {
		l.links[i].party = guest
		l.reset(&l.links[i], Anyone)
	}
	return l
}

// NewGuest returns a guest's side. The data is what it shows until the admin's comes.
func NewGuest(host Host, self, admin int, data []string) *Lobby {
	l := &Lobby{host: host, self: self, admin: admin, data: data, authors: make([]int, len(data)), links: []lobbyLink{{party: admin}}}
	l.links[0].restart(data)
	l.links[0].fresh = true
	return l
}

func (k *lobbyLink) restart(data []string) {
	*k = lobbyLink{party: k.party, reset: k.reset, updates: make([]Update, len(data))}
	for i, value := range data {
		k.updates[i].Own = value
	}
}

func (k *lobbyLink) settled() bool {
	return !k.fresh && !k.reset.Pending() && !slices.ContainsFunc(k.updates, func(u Update) bool { return u.inTurn })
}

// Data returns the values as this party sees them.
func (l *Lobby) Data() []string { return l.data }

// Hash returns a hash of a lobby's values.
func Hash(data []string) uint64 { return xxhash.Sum64(fmt.Appendf(nil, "%q", data)) }

// Started reports whether every party has agreed to Data and passed the barrier.
func (l *Lobby) Started() bool { return l.started }

// Confirmed reports whether a party has confirmed. A guest knows only of itself.
func (l *Lobby) Confirmed(party int) bool {
	if k := l.link(party); k != nil {
		return k.confirm.Remote() && k.settled()
	}
	return party == l.self && l.wants
}

// Unsettled reports whether this guest has made an edit that the admin may not have.
func (l *Lobby) Unsettled(property int) bool {
	return l.self != l.admin && l.links[0].updates[property].inTurn
}

// Tick sets the time, and returns a party that has failed to answer a Reset, or -1.
func (l *Lobby) Tick(now time.Duration) (overdue int) {
	l.now = now
	for _, k := range l.links {
		if k.reset.Expired(now) {
			return k.party
		}
	}
	return -1
}

// Edit changes a value, and so withdraws every confirmation. The others are told
// that the change is by the given party.
func (l *Lobby) Edit(property, by int, value string) error {
	switch {
	case !l.may(l.self, property, value):
		return errors.New("that is not yours to change")
	case l.data[property] == value:
		return nil
	case l.bound():
		return ErrStarting
	}
	l.set(property, value, by)
	l.advance()
	return nil
}

// SetReady presses or releases this party's Ready button.
func (l *Lobby) SetReady(ready bool) error {
	if !ready && l.bound() {
		return ErrStarting
	}
	l.wants = ready
	l.advance()
	return nil
}

// Block keeps the admin from starting, whoever is ready.
func (l *Lobby) Block(blocked bool) {
	if blocked != l.blocked && !l.started {
		l.blocked = blocked
		l.advance()
	}
}

// bound reports whether it is too late to back out. Until it has started, the admin
// always can, by a Reset.
func (l *Lobby) bound() bool {
	return l.started || l.self != l.admin && l.links[0].confirm.Binding()
}

func (l *Lobby) may(party, property int, value string) bool {
	if property < 0 || property >= len(l.data) || !l.host.Valid(property, value) {
		return false
	}
	owner := l.host.Owner(property)
	if party == l.admin && party != l.self {
		return owner != l.self // The admin passes on everyone else's changes.
	}
	return owner == Anyone || owner == party
}

func (l *Lobby) link(party int) *lobbyLink {
	if i := slices.IndexFunc(l.links, func(k lobbyLink) bool { return k.party == party }); i >= 0 {
		return &l.links[i]
	}
	return nil
}

// set changes a value here, and on every link that does not have it.
func (l *Lobby) set(property int, value string, by int) {
	l.data[property], l.authors[property], l.wants = value, by, false
	l.withdraw(by)
	for i := range l.links {
		l.offer(&l.links[i], property)
	}
}

func (l *Lobby) offer(k *lobbyLink, property int) {
	u, value := &k.updates[property], l.data[property]
	if u.Own == value || k.reset.Pending() {
		return
	}
	if u.Change(value) && !k.fresh {
		l.step(k, LocalChange)
		l.sendUpdate(k, property)
	}
}

func (l *Lobby) sendUpdate(k *lobbyLink, property int) {
	l.host.Send(k.party, Message{Kind: KindUpdate, Property: property, Value: k.updates[property].Own, By: l.authors[property]})
}

// step takes an event of this side's own making, which the table must allow.
func (l *Lobby) step(k *lobbyLink, event Kind) {
	if err := l.confirmStep(k, event); err != nil {
		panic(err)
	}
}

func (l *Lobby) confirmStep(k *lobbyLink, event Kind) error {
	reply, err := k.confirm.Step(event)
	if reply != "" {
		l.host.Send(k.party, Message{Kind: reply})
	}
	return err
}

// withdraw takes this side's confirmation back on every link, for a party's change.
func (l *Lobby) withdraw(by int) {
	for i := range l.links {
		switch k := &l.links[i]; {
		case k.confirm.Binding():
			l.reset(k, by)
		case k.confirm.Local():
			l.step(k, LocalCancel)
		}
	}
}

// reset is for the admin. It drops the updates in flight, so it carries the data.
func (l *Lobby) reset(k *lobbyLink, by int) {
	if k.reset.Start(l.now) {
		k.restart(l.data)
		l.host.Send(k.party, Message{Kind: KindReset, By: by, Data: slices.Clone(l.data)})
	}
}

// advance makes the links follow the Ready button.
func (l *Lobby) advance() {
	// A confirmation waits for this side's own updates, whose echoes would undo it.
	confirming := l.wants && !l.blocked && l.all(func(k *lobbyLink) bool {
		return k.settled() && (l.self != l.admin || k.confirm.Remote())
	})
	if !confirming {
		l.withdraw(Anyone)
		return
	}
	for i := range l.links {
		if k := &l.links[i]; k.confirm.Allows(LocalConfirm) {
			l.step(k, LocalConfirm)
		}
	}
	if !l.all(func(k *lobbyLink) bool { return k.confirm == Done && (l.self != l.admin || k.ready.Heard()) }) {
		return
	}
	for i := range l.links {
		if k := &l.links[i]; k.ready.Local() {
			l.host.Send(k.party, Message{Kind: KindReady, Hash: Hash(l.data)})
		}
	}
	l.started = l.all(func(k *lobbyLink) bool { return k.ready == BothReady })
}

func (l *Lobby) all(holds func(*lobbyLink) bool) bool {
	for i := range l.links {
		if !holds(&l.links[i]) {
			return false
		}
	}
	return true
}
