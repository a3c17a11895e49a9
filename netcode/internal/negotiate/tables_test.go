package negotiate

import (
	"fmt"
	"testing"
	"time"
)

func TestReadyTable(t *testing.T) {
	const forbidden = Ready(99)
	for _, row := range []struct {
		from  Ready
		local bool
		send  bool
		to    Ready
	}{
		{NotReady, true, true, LocalReady},
		{NotReady, false, false, RemoteReady},
		{LocalReady, false, false, BothReady},
		{RemoteReady, true, true, BothReady},
		// A second decision sends nothing, and a second message is an error.
		{LocalReady, true, false, LocalReady},
		{BothReady, true, false, BothReady},
		{RemoteReady, false, false, forbidden},
		{BothReady, false, false, forbidden},
	} {
		state, sent := row.from, false
		if row.local {
			sent = state.Local()
		} else if state.Receive() != nil {
			state = forbidden
		}
		if state != row.to || sent != row.send {
			t.Errorf("%+v: went to %d, sent %t", row, state, sent)
		}
	}
}

func TestUpdateTable(t *testing.T) {
	var (
		settled   = Update{Own: "x0"}
		sent      = Update{Own: "x0", sent: "x0", inTurn: true}
		postponed = Update{Own: "x1", sent: "x0", inTurn: true}
	)
	const local, winning, losing = 0, 1, 2
	for _, row := range []struct {
		name  string
		from  Update
		event int
		value string
		send  string
		state UpdateState
		to    Update
	}{
		{"1a", settled, local, "x1", "x1", Sent, Update{"x1", "x1", true}},
		{"1b winning", settled, winning, "x1", "x1", Settled, Update{Own: "x1"}},
		{"1b losing", settled, losing, "x1", "x1", Settled, Update{Own: "x1"}},
		{"2a", sent, local, "x1", "", Postponed, postponed},
		{"2b", sent, losing, "x0", "", Settled, settled},
		{"2c+", sent, winning, "x1", "", Settled, settled},
		{"2c-", sent, losing, "x1", "", Settled, Update{Own: "x1"}},
		{"3a", postponed, local, "x0", "", Sent, sent},
		{"3b", postponed, local, "x2", "", Postponed, Update{"x2", "x0", true}},
		{"3c", postponed, losing, "x0", "x1", Sent, Update{"x1", "x1", true}},
		{"3d+", postponed, winning, "x2", "x1", Sent, Update{"x1", "x1", true}},
		{"3d-", postponed, losing, "x2", "", Settled, Update{Own: "x2"}},
	} {
		var send bool
		u, got := row.from, ""
		if row.event == local {
			send = u.Change(row.value)
		} else {
			send = u.Receive(row.value, row.event == winning)
		}
		if send {
			got = u.Own
		}
		if u != row.to || u.State() != row.state || got != row.send {
			t.Errorf("row %s: went to %+v (state %d) and sent %q", row.name, u, u.State(), got)
		}
	}
}

func TestConfirmTable(t *testing.T) {
	rows := map[string]string{
		"0 local confirmation": "confirm1 1", "0 local change": " 0", "0 confirm1": " 2", "0 update": " 0",
		"1 local cancel": "cancel 4", "1 confirm1": "confirm2 3", "1 confirm2": "confirm2 8", "1 update": "cancel 4",
		"2 local confirmation": "confirm2 3", "2 local change": " 2", "2 cancel": "cancelAck 0",
		"3 confirm2": " 8", "3 cancel": "cancelAck 1",
		"4 local change": " 4", "4 local confirmation": " 5", "4 confirm1": " 6", "4 confirm2": " 6", "4 cancelAck": " 0", "4 update": " 4",
		"5 local cancel": " 4", "5 confirm1": " 7", "5 confirm2": " 7", "5 cancelAck": "confirm1 1", "5 update": " 4",
		"6 local confirmation": " 7", "6 local change": " 6", "6 confirm2": " 6", "6 cancel": "cancelAck 4", "6 cancelAck": " 2",
		"7 confirm2": " 7", "7 cancel": "cancelAck 5", "7 cancelAck": "confirm2 3",
	}
	for from := Waiting; from <= Done; from++ {
		for _, event := range []Kind{LocalConfirm, LocalCancel, LocalChange, KindConfirm1, KindConfirm2, KindCancel, KindCancelAck, KindUpdate} {
			state, name := from, fmt.Sprintf("%d %s", from, event)
			send, err := state.Step(event)
			switch want, listed := rows[name]; {
			case !listed && (err == nil || state != from):
				t.Errorf("%s is outside the table, but went to %d with error %v", name, state, err)
			case listed && (err != nil || fmt.Sprintf("%s %d", send, state) != want):
				t.Errorf("%s: sent %q and went to %d (%v), want %q", name, send, state, err, want)
			}
		}
	}
}

func TestReset(t *testing.T) {
	var a, b Reset
	if !a.Start(0) || a.Start(time.Second) || !a.Pending() {
		t.Fatal("a Reset is sent once, and then waits")
	}
	if a.Expired(ResetTimeout-1) || !a.Expired(ResetTimeout) {
		t.Error("it must expire at its timeout, counted from the first Start")
	}
	if !b.Receive() || b.Pending() {
		t.Error("the side that receives it first echoes it, and is done")
	}
	if a.Receive() || a.Pending() || a.Expired(time.Hour) {
		t.Error("the echo completes it, and is not echoed")
	}
	a.Start(0)
	b.Start(0)
	if a.Receive() || b.Receive() {
		t.Error("Resets that cross answer each other")
	}
}

// runner is a Match that confirms one more frame whenever it is asked to catch up.
type runner struct {
	over    bool
	frames  int32
	flaw    uint64
	stopped bool
}

func (r *runner) Over() bool  { return r.over }
func (r *runner) Stop() int32 { r.stopped = true; return r.frames }
func (r *runner) RunTo(frames int32) (uint64, bool) {
	if r.frames < frames {
		r.frames++
		return 0, false
	}
	return uint64(frames) + r.flaw, true
}

func TestEnding(t *testing.T) {
	for flaw, want := range []Verdict{Agreed, Disputed} {
		runners := []*runner{{over: true, frames: 100}, {over: true, frames: 107}, {frames: 95, flaw: uint64(flaw)}}
		endings := make([]*Ending, len(runners))
		for i, parties := range [][]int{{1, 2}, {0}, {0}} {
			endings[i] = NewEnding(runners[i], i == 0, parties, func(to int, m Message) {
				if err := endings[to].Receive(i, m); err != nil {
					t.Fatal(err)
				}
			})
		}
		advance := func() (admin Verdict) {
			for range 30 {
				admin = endings[0].Advance()
				endings[1].Advance()
				endings[2].Advance()
			}
			return admin
		}
		if advance() != Undecided || runners[0].stopped || runners[1].stopped {
			t.Fatal("nobody may stop sending input while one player has not seen the end")
		}
		runners[2].over = true
		if got := advance(); got != want {
			t.Errorf("the verdict is %d, want %d", got, want)
		}
		for i, r := range runners {
			if r.frames != 107 {
				t.Errorf("party %d stopped on frame %d, want the largest count, 107", i, r.frames)
			}
		}
	}
}

func TestEndingRefusesMessagesOutOfOrder(t *testing.T) {
	e := NewEnding(&runner{}, true, []int{1}, func(int, Message) {})
	for _, kind := range []Kind{KindCount, KindFinal, KindUpdate} {
		if e.Receive(1, Message{Kind: kind}) == nil {
			t.Errorf("%s was taken before the first barrier", kind)
		}
	}
	if e.Receive(2, Message{Kind: KindReady}) == nil {
		t.Error("a stranger's message was taken")
	}
}
