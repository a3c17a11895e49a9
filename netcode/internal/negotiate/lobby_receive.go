package negotiate

import (
	"errors"
	"fmt"
	"slices"
)

// Receive takes a message. An error means that the sender broke the protocol.
func (l *Lobby) Receive(from int, m Message) (err error) {
	k := l.link(from)
	switch {
	case k == nil || l.started:
		return unexpected(m.Kind, "the lobby", "started")
	case m.Kind == KindReset:
		err = l.receiveReset(k, m)
	case k.reset.Pending():
		return nil
	case k.fresh:
		return unexpected(m.Kind, "the lobby", "fresh")
	case m.Kind == KindUpdate:
		err = l.receiveUpdate(k, m)
	case m.Kind == KindReady:
		err = l.receiveReady(k, m)
	case slices.Contains([]Kind{KindConfirm1, KindConfirm2, KindCancel, KindCancelAck}, m.Kind):
		err = l.confirmStep(k, m.Kind)
	default:
		return fmt.Errorf("the lobby has no message %q", m.Kind)
	}
	if err == nil {
		l.advance()
	}
	return err
}

func (l *Lobby) receiveUpdate(k *lobbyLink, m Message) error {
	if m.Property < 0 || m.Property >= len(l.data) {
		return fmt.Errorf("the lobby has no property %d", m.Property)
	}
	owner, by := l.host.Owner(m.Property), m.By
	if l.self == l.admin {
		by = k.party
	}
	// Try it on a copy, so that a forbidden change leaves no trace.
	u := k.updates[m.Property]
	reply := u.Receive(m.Value, owner == l.self || l.self == l.admin && owner != k.party)
	changed := u.Own != l.data[m.Property]
	if changed && !l.may(k.party, m.Property, u.Own) {
		return fmt.Errorf("property %d may not be changed so", m.Property)
	}
	if err := l.confirmStep(k, KindUpdate); err != nil {
		return err
	}
	k.updates[m.Property] = u
	if reply {
		l.sendUpdate(k, m.Property)
	}
	if changed {
		l.set(m.Property, u.Own, by)
		l.host.Changed(m.Property, by)
	}
	return nil
}

func (l *Lobby) receiveReady(k *lobbyLink, m Message) error {
	if k.confirm != Done {
		return unexpected(m.Kind, "Confirm", k.confirm)
	}
	if m.Hash != Hash(l.data) {
		return errors.New("it would start on other data than was confirmed")
	}
	return k.ready.Receive()
}

func (l *Lobby) receiveReset(k *lobbyLink, m Message) error {
	if l.self != l.admin {
		return l.adopt(k, m)
	}
	l.reset(k, Anyone) // The echo, if the guest began it.
	k.reset.Receive()
	// The guest has the data as the Reset carried it. Pass on what has changed since.
	for property := range l.data {
		l.offer(k, property)
	}
	return nil
}

// adopt takes the admin's data, and makes this guest's unsettled edits again.
func (l *Lobby) adopt(k *lobbyLink, m Message) error {
	if len(m.Data) != len(l.data) {
		return fmt.Errorf("the lobby has %d properties, not %d", len(l.data), len(m.Data))
	}
	data := slices.Clone(m.Data)
	for property, value := range m.Data {
		if !l.host.Valid(property, value) {
			return fmt.Errorf("property %d has a value that is not valid", property)
		}
		if l.Unsettled(property) {
			data[property] = l.data[property]
		}
	}
	if k.reset.Receive() {
		l.host.Send(k.party, Message{Kind: KindReset})
	}
	before, fresh := l.data, k.fresh
	k.restart(m.Data)
	l.data, l.wants = data, l.wants && slices.Equal(data, before)
	for property := range data {
		l.offer(k, property)
		if !fresh && data[property] != before[property] {
			l.host.Changed(property, m.By)
		}
	}
	return nil
}
