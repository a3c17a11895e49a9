package rollback

import "slices"

// eventSlack is how many frames a correction may move an event that is still the same event.
const eventSlack = 4

// eventFilter lets each event through once, however often its frame is simulated.
type eventFilter struct {
	// delivered has the events that a rollback could still emit again.
	delivered []deliveredEvent
	pending   []pendingEvent
	// life is for how many frames those wait.
	life Frame
}

type deliveredEvent struct {
	kind, seat int
	frame      Frame
	// undone is set while a rollback has unmade the event.
	undone bool
}

type pendingEvent struct {
	Event
	queued Frame
}

// filter takes the events of one simulated frame.
func (e *eventFilter) filter(frame, self Frame, events []Event) {
	for _, event := range events {
		if !e.redo(frame, event) {
			e.delivered = append(e.delivered, deliveredEvent{kind: event.Kind, seat: event.Seat, frame: frame})
			e.pending = append(e.pending, pendingEvent{event, self})
		}
	}
}

// redo reports whether an event was delivered before a rollback unmade it.
func (e *eventFilter) redo(frame Frame, event Event) bool {
	for i := range e.delivered {
		d := &e.delivered[i]
		if d.undone && d.kind == event.Kind && d.seat == event.Seat && max(d.frame-frame, frame-d.frame) <= eventSlack {
			d.frame, d.undone = frame, false
			return true
		}
	}
	return false
}

func (e *eventFilter) rewind(to Frame) {
	for i := range e.delivered {
		d := &e.delivered[i]
		d.undone = d.undone || d.frame >= to
	}
}

func (e *eventFilter) forget(confirmed Frame) {
	if len(e.delivered) > 0 && e.delivered[0].frame < confirmed-eventSlack {
		e.delivered = slices.DeleteFunc(e.delivered, func(d deliveredEvent) bool { return d.frame < confirmed-eventSlack })
	}
	if len(e.pending) > 0 && e.pending[0].queued < confirmed-e.life {
		e.pending = slices.DeleteFunc(e.pending, func(p pendingEvent) bool { return p.queued < confirmed-e.life })
	}
}

// TakeEvents passes each event that is new since the last call to take.
func (t *Timeline) TakeEvents(take func(Event)) {
	for _, p := range t.events.pending {
		take(p.Event)
	}
	t.events.pending = t.events.pending[:0]
}
