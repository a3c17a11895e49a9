package negotiate

// Update keeps one property equal on two sides that may both change it.
//
// It works in turns. In a turn each side sends one value and receives one, and if
// they differ the side that wins ties prevails. A change made after sending waits
// for the next turn.
type Update struct {
	// Own is the value as this side shows it.
	Own string

	sent   string
	inTurn bool
}

// UpdateState is the state of an Update.
type UpdateState uint8

// The states of an Update.
const (
	Settled   UpdateState = iota + 1 // nothing sent in this turn
	Sent                             // sent, and unchanged since
	Postponed                        // sent, and changed since
)

// State returns the state.
func (u *Update) State() UpdateState {
	switch {
	case !u.inTurn:
		return Settled
	case u.Own == u.sent:
		return Sent
	default:
		return Postponed
	}
}

// Change makes a local change, and reports whether to send Own.
func (u *Update) Change(value string) (send bool) {
	u.Own = value
	if u.inTurn {
		return false
	}
	u.sent, u.inTurn = value, true
	return true
}

// Receive takes the other side's value, and reports whether to send Own.
func (u *Update) Receive(value string, winsTies bool) (send bool) {
	state, prevails := u.State(), value == u.sent || winsTies
	u.sent, u.inTurn = "", false
	switch {
	case state == Settled:
		u.Own = value
		return true // The echo ends the turn.
	case !prevails:
		u.Own = value
		return false
	case state == Postponed:
		return u.Change(u.Own)
	default:
		return false
	}
}
