package negotiate

// Confirm ends a phase in which both sides change common data, at a moment when
// both accept the data as it stands. Its value is its state.
type Confirm uint8

// The states of Confirm. In the cancel states this side has withdrawn a
// confirmation, and the other has yet to acknowledge that.
const (
	Waiting Confirm = iota
	LocalOK
	RemoteOK
	Committed
	CancelWaiting
	CancelLocalOK
	CancelRemoteOK
	CancelCommitted
	Done
)

// The events that are not messages. A received KindUpdate is a remote change.
const (
	LocalConfirm Kind = "local confirmation"
	LocalCancel  Kind = "local cancel"
	LocalChange  Kind = "local change"
)

type confirmStep struct {
	send Kind
	next Confirm
}

// confirmTable allows no local cancel in the committed states: it would race with
// the other side's finish.
var confirmTable = [...]map[Kind]confirmStep{
	Waiting: {
		LocalConfirm: {KindConfirm1, LocalOK},
		LocalChange:  {"", Waiting},
		KindConfirm1: {"", RemoteOK},
		KindUpdate:   {"", Waiting},
	},
	LocalOK: {
		LocalCancel:  {KindCancel, CancelWaiting},
		KindConfirm1: {KindConfirm2, Committed},
		KindConfirm2: {KindConfirm2, Done},
		KindUpdate:   {KindCancel, CancelWaiting},
	},
	RemoteOK: {
		LocalConfirm: {KindConfirm2, Committed},
		LocalChange:  {"", RemoteOK},
		KindCancel:   {KindCancelAck, Waiting},
	},
	Committed: {
		KindConfirm2: {"", Done},
		KindCancel:   {KindCancelAck, LocalOK},
	},
	CancelWaiting: {
		LocalChange:   {"", CancelWaiting},
		LocalConfirm:  {"", CancelLocalOK},
		KindConfirm1:  {"", CancelRemoteOK},
		KindConfirm2:  {"", CancelRemoteOK},
		KindCancelAck: {"", Waiting},
		KindUpdate:    {"", CancelWaiting},
	},
	CancelLocalOK: {
		LocalCancel:   {"", CancelWaiting},
		KindConfirm1:  {"", CancelCommitted},
		KindConfirm2:  {"", CancelCommitted},
		KindCancelAck: {KindConfirm1, LocalOK},
		KindUpdate:    {"", CancelWaiting},
	},
	CancelRemoteOK: {
		LocalConfirm:  {"", CancelCommitted},
		LocalChange:   {"", CancelRemoteOK},
		KindConfirm2:  {"", CancelRemoteOK},
		KindCancel:    {KindCancelAck, CancelWaiting},
		KindCancelAck: {"", RemoteOK},
	},
	CancelCommitted: {
		KindConfirm2:  {"", CancelCommitted},
		KindCancel:    {KindCancelAck, CancelLocalOK},
		KindCancelAck: {KindConfirm2, Committed},
	},
	Done: {},
}

// Step takes an event, and returns the kind of message to send, if any.
func (c *Confirm) Step(event Kind) (send Kind, err error) {
	step, ok := confirmTable[*c][event]
	if !ok {
		return "", unexpected(event, "Confirm", *c)
	}
	*c = step.next
	return step.send, nil
}

// Allows reports whether the table has a row for an event.
func (c *Confirm) Allows(event Kind) bool {
	_, ok := confirmTable[*c][event]
	return ok
}

// Local reports whether this side has confirmed.
func (c *Confirm) Local() bool { return *c&LocalOK != 0 || *c == Done }

// Remote reports whether the other side has confirmed.
func (c *Confirm) Remote() bool { return *c&RemoteOK != 0 || *c == Done }

// Binding reports whether it is too late for this side to cancel.
func (c *Confirm) Binding() bool { return c.Local() && c.Remote() }
