// Package mend is the admin's part in setting a desync right. A [Machine] takes events, and returns
// what to do. It holds no match and sends nothing.
//
// A quiet repair goes on beside play:
//
//  1. The admin sees a checksum that differs from its own, and calls a recheck.
//  2. Every player, the admin too, simulates again from the last state that all
//     agreed on, and votes with its checksum.
//  3. If they still differ, one of the majority sends its state to the odd ones.
//
// A resync is the fallback. A ballot has stopped everyone on one frame. Then:
//
//  1. A recheck gives the admin the majority's state, if it was outvoted.
//  2. The admin uploads a snapshot, and the server sends it to every member. The
//     admin loads it too, so that a fault in loading is shared.
//  3. The admin sends a hash of each part of the state, and everyone answers.
//  4. A ballot into the paused mode unlocks the room.
package mend

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// stepTime is how long a repair or a step of a resync may take, besides the
	// time to move a state at slowBytesPerSecond.
	stepTime           = 5 * time.Second
	slowBytesPerSecond = 32 << 10
	// relapseTime is how soon a second desync of one player calls for a resync.
	relapseTime = 10 * time.Second
	// serverTime is how long the server has to pass a snapshot on, besides the time to move
	// it: up at slowBytesPerSecond, and down at serverBytesPerSecond. After that it goes over
	// the links.
	serverTime           = 1500 * time.Millisecond
	serverBytesPerSecond = 1 << 20
)

type state uint8

const (
	inStep state = iota
	// A quiet repair.
	suspecting
	repairing
	// A resync.
	stopped
	checking
	saved
	sharing
	waiting
)

// Machine is one admin's, for one match. The zero value has nothing to do.
type Machine struct {
	state state
	poll  poll
	// through is the last frame whose checksums may date from before a repair.
	through wire.Frame
	// repairedAt has when each slot was last repaired, or 0. It outlasts a term.
	repairedAt [proto.MaxSeats]time.Duration

	// since is when the state began, and backAt when the admin's own copy of the snapshot came, or 0.
	since, backAt time.Duration
	// unsent has the slots that have not had the snapshot over their link, and
	// unanswered those that have not answered the deep check.
	unsent, unanswered term.Slots
	objections         []term.Objection
}

// Facts are how things stand at a call of Run.
type Facts struct {
	Now time.Duration
	// Players are the slots that are present, and Online those that the server reaches, if it is itself in reach.
	Players, Online term.Slots
	Admin           int
	Builds          [proto.MaxSeats]proto.Build
	Confirmed       wire.Frame
	// StateBytes is the size of a world, and SnapshotBytes that of the snapshot that Save has made.
	StateBytes, SnapshotBytes int
	// Server is set if it is in reach, and Known if it takes this member for the admin.
	Server, Known bool
}

func (f *Facts) transferTime() time.Duration {
	return stepTime + time.Duration(f.StateBytes)*time.Second/slowBytesPerSecond
}

// Kind is what an Action does, with the fields that it uses.
type Kind uint8

// The kinds.
const (
	Recheck Kind = iota // has everyone vote on Frame
	Donate              // has Slot send its state to Slots
	Mended              // notes that the damage of Slots is repaired
	Expel               // leaves Slots out, as Why
	Save                // makes the snapshot
	Upload              // has the server share it
	Send                // sends it to Slots over their links
	Resync              // calls one for Reason, which may speak of Slot. Slots are at fault.
	Unlock              // ends a resync
)

// Action is something for the admin to do.
type Action struct {
	Kind   Kind
	Frame  wire.Frame
	Slot   int
	Slots  term.Slots
	Why    string
	Reason term.Reason
}

// Begin starts a term. Whatever was under way in the last is void.
func (m *Machine) Begin(resyncing bool) {
	if *m = (Machine{repairedAt: m.repairedAt}); resyncing {
		m.state = stopped
	}
}

// Idle reports whether Run would do nothing.
func (m *Machine) Idle() bool { return m.state == inStep || m.state == waiting }

// Mismatch takes a frame at which a player's checksum is not the admin's.
func (m *Machine) Mismatch(frame wire.Frame) {
	if m.state == inStep && frame > m.through {
		m.state, m.poll.frame = suspecting, frame
	}
}

// Vote takes a slot's answer to a recheck.
func (m *Machine) Vote(slot int, v message.VoteBody) {
	p := &m.poll
	if p.frame != v.Frame || !p.voting.Has(slot) {
		return
	}
	p.votes[slot], m.through = v, max(m.through, v.Confirmed)
	if p.voting.Remove(slot); v.Mended {
		p.damaged.Add(slot)
	}
	if v.Mended || v.Lost {
		p.faulty.Add(slot)
	}
}

// Loaded takes a slot's word that it has loaded a donated state, or could not.
func (m *Machine) Loaded(slot int, l message.LoadedBody) {
	if p := &m.poll; p.loading.Has(slot) {
		p.loading.Remove(slot)
		p.refused, m.through = p.refused || l.Error != "", max(m.through, l.Confirmed)
	}
}

// SnapshotBack notes that the admin has its own snapshot, and so that the upload is over.
func (m *Machine) SnapshotBack(now time.Duration) { m.backAt = now }

// Answer takes a slot's answer to the deep check, which is nil if it agrees.
func (m *Machine) Answer(slot int, objection *term.Objection) {
	if m.unanswered.Has(slot) && objection != nil {
		m.objections = append(m.objections, *objection)
	}
	m.unanswered.Remove(slot)
}

// Run takes one step.
func (m *Machine) Run(f *Facts) []Action {
	switch m.state {
	case suspecting:
		return m.openPoll(f, repairing, m.poll.frame)
	case stopped:
		return m.openPoll(f, checking, f.Confirmed)
	case repairing, checking:
		return m.count(f)
	case saved:
		return m.upload(f)
	case sharing:
		return append(m.sendToTheRest(f), m.awaitAnswers(f)...)
	default:
		return nil
	}
}

func (m *Machine) openPoll(f *Facts, next state, frame wire.Frame) []Action {
	m.state, m.poll = next, poll{frame: frame, voting: f.Players, deadline: f.Now + f.transferTime()}
	return []Action{{Kind: Recheck, Frame: frame}}
}

// count tallies the votes once all are in, and goes on once the poll is over.
func (m *Machine) count(f *Facts) (actions []Action) {
	p := &m.poll
	if p.voting == 0 && !p.tallied {
		donor, odd := p.tally(f.Players, f.Admin)
		if 2*odd.Count() < f.Players.Count() {
			p.faulty |= odd
		}
		if m.state == checking { // The others are about to load the admin's state.
			odd &= term.Only(f.Admin)
		}
		if p.tallied, p.donor, p.loading, p.damaged = true, donor, odd, p.damaged|odd; odd != 0 {
			actions = append(actions, Action{Kind: Donate, Slot: donor, Slots: odd})
		}
	}
	switch {
	case !p.complete() && f.Now <= p.deadline:
		return actions
	case m.state == repairing:
		actions = append(actions, m.conclude(f)...)
		m.state, m.poll = inStep, poll{}
		return actions
	default:
		m.state, m.since, m.unsent, m.unanswered = saved, f.Now, f.Players, f.Players
		return append(actions, Action{Kind: Expel, Slots: p.voting, Why: "its vote is overdue"}, Action{Kind: Save})
	}
}

// conclude calls a resync if the repair failed, was needed again too soon, or will be.
func (m *Machine) conclude(f *Facts) []Action {
	p := &m.poll
	for slot := range p.damaged.All {
		// One who found their own state damaged has another excuse than their build.
		if older, differ := Older(&f.Builds, slot, p.donor); differ && !p.votes[slot].Mended && !p.votes[slot].Lost {
			return []Action{{Kind: Resync, Reason: term.Reason{Code: term.OtherBuild}, Slot: older}}
		}
	}
	if !p.complete() || p.refused {
		return []Action{{Kind: Resync, Reason: term.Reason{Code: term.RepairFailed}, Slot: -1, Slots: p.faulty}}
	}
	actions := []Action{{Kind: Mended, Slots: p.damaged}}
	for slot := range p.damaged.All {
		if last := m.repairedAt[slot]; last != 0 && f.Now-last < relapseTime {
			actions = append(actions, Action{Kind: Resync, Reason: term.Reason{Code: term.Relapsed}, Slot: slot, Slots: p.faulty})
		}
		m.repairedAt[slot] = f.Now
	}
	return actions
}

// Older returns the one of two slots whose build is older, if their builds differ.
func Older(builds *[proto.MaxSeats]proto.Build, a, b int) (slot int, differ bool) {
	if builds[b].Precedes(builds[a]) {
		return b, true
	}
	return a, builds[a].Precedes(builds[b])
}

// upload waits for the server to know this admin, as it takes a snapshot from no other.
func (m *Machine) upload(f *Facts) []Action {
	if f.Known {
		m.state, m.since = sharing, f.Now
		return []Action{{Kind: Upload}}
	}
	if !f.Server || f.Now-m.since > serverTime {
		m.state = sharing
	}
	return nil
}

// sendToTheRest sends the snapshot to players that the server does not reach.
func (m *Machine) sendToTheRest(f *Facts) []Action {
	since, bytesPerSecond := m.since, time.Duration(slowBytesPerSecond)
	if m.backAt != 0 {
		since, bytesPerSecond = m.backAt, serverBytesPerSecond
	}
	rest := m.unsent & m.unanswered
	if late := f.Now-since > serverTime+time.Duration(f.SnapshotBytes)*time.Second/bytesPerSecond; !late {
		rest &^= f.Online
	}
	if m.unsent &^= rest; rest == 0 {
		return nil
	}
	return []Action{{Kind: Send, Slots: rest}}
}

func (m *Machine) awaitAnswers(f *Facts) []Action {
	switch {
	case m.unanswered != 0 && f.Now-m.since > 2*f.transferTime():
		m.state = waiting
		return []Action{{Kind: Expel, Slots: m.unanswered, Why: "its answer to the deep check is overdue"}}
	case m.unanswered != 0:
		return nil
	case len(m.objections) > 0:
		return []Action{{Kind: Resync, Reason: term.Reason{Code: term.StillDiffers, Objections: m.objections}, Slot: -1}}
	default:
		clear(m.repairedAt[:]) // Every player starts with a clean record.
		return []Action{{Kind: Unlock}}
	}
}
