package lobby

import (
	"cmp"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/save"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Saved is the match that a lobby continues. Its holder sends the state once the match has started.
type Saved struct {
	save.Header
	Holder proto.ID `json:"holder"`
	Sum    uint64   `json:"sum,string"`
	Claims []claim  `json:"claims"`
}

// claim is a person's wish for a seat.
type claim struct {
	Member proto.ID `json:"member"`
	Local  int      `json:"local"`
	Seat   int      `json:"seat"`
}

// noSave is the savedProperty of a lobby for a new match.
const noSave = "null"

// saved returns that of some data, or nil. The caller must not change it.
func (r *Rules) saved(data []string) *Saved {
	if value := data[savedProperty]; value != r.parsed.value {
		r.parsed.value, r.parsed.saved = value, parse[*Saved](value)
	}
	return r.parsed.saved
}

// CheckSave reports why a header is not that of one of the game's matches.
func (r *Rules) CheckSave(h *save.Header) error {
	seats := len(h.Setup.Players)
	if r.DropIn {
		seats = r.MaxPlayers
	}
	switch {
	case !r.Saves:
		return words.Error("saves.unsupported")
	case !h.Valid() || len(h.Seats) != seats:
		return words.Error("saves.other-seats")
	}
	return r.CheckSetup(h.Setup)
}

func (r *Rules) validSaved(value string) bool {
	s, ok := canonical[*Saved](value)
	outside := func(c claim) bool { return !isIndex(c.Seat, s.Seats) }
	return ok && (s == nil || r.CheckSave(&s.Header) == nil && len(s.Claims) <= proto.MaxSeats && !slices.ContainsFunc(s.Claims, outside))
}

// order returns the old seat that each starter takes, by slot, or -1 if none is left. People get the
// one with their name, unless they ask for another. Then come wishes, and then whatever is free.
func (s *Saved) order(people term.Seats, computers int) []int {
	order, taken := slices.Repeat([]int{-1}, len(people)+computers), term.Slots(0)
	give := func(slots term.Slots, fits func(slot, seat int) bool) {
		for slot := range slots.All {
			for seat := range s.Seats {
				if order[slot] < 0 && !taken.Has(seat) && fits(slot, seat) {
					order[slot] = seat
					taken.Add(seat)
				}
			}
		}
	}
	wish := func(slot int) int {
		if i := slices.IndexFunc(s.Claims, func(c claim) bool { return c.Member == people[slot].ID && c.Local == people[slot].Local }); i >= 0 {
			return s.Claims[i].Seat
		}
		return -1
	}
	persons := term.Only(len(people)) - 1
	machines := (term.Only(len(order)) - 1) &^ persons
	give(persons, func(slot, seat int) bool {
		return !s.Seats[seat].Computer && proto.SameName(s.Seats[seat].Name, people[slot].Name) && (wish(slot) < 0 || wish(slot) == seat)
	})
	give(persons, func(slot, seat int) bool { return wish(slot) == seat })
	give(machines, func(_, seat int) bool { return s.Seats[seat].Computer })
	give(persons|machines, func(_, seat int) bool { return s.Seats[seat].Playing && !s.Seats[seat].Computer })
	give(persons|machines, func(int, int) bool { return true })
	return order
}

// continuation returns how some starters go on from it, and the setup with their names.
func (s *Saved) continuation(starters []Occupant, holder int) (netcode.Setup, *rollback.Continuation) {
	setup, c := s.Setup, &rollback.Continuation{Sum: s.Sum, Holder: holder, Number: s.Frame}
	setup.Players = slices.Clone(setup.Players)
	for seat, was := range s.Seats {
		if was.Playing {
			c.Playing |= 1 << seat
		}
		if was.Name != "" {
			c.Taken |= 1 << seat
		}
	}
	for _, o := range starters {
		if c.Starters = append(c.Starters, rollback.Starter{Seat: o.Seat, Name: o.Name, Computer: o.Computer, Choices: o.Choices}); isIndex(o.Seat, setup.Players) {
			setup.Players[o.Seat].Name, setup.Players[o.Seat].Computer = o.Name, o.Computer
		}
	}
	return setup, c
}

// Offer has this member's lobby continue a saved match, whenever it is the admin and until a match starts.
func (l *Lobby) Offer(f *save.File) {
	if l.offer = (&Saved{Header: f.Header, Sum: rollback.Sum(f.State)}); f.Own >= 0 {
		_ = l.Parties.wish(0, f.Own) // A party has its first player.
	}
}

// Saved returns the match that the lobby continues, or nil.
func (l *Lobby) Saved() *Saved {
	if t := l.me.Term(); t == nil || t.InMatch() || !l.rules.Saves {
		return nil
	}
	return l.rules.saved(l.Data())
}

// recordSaved has the admin keep the saved match, and the wishes for its seats, in the lobby's data.
func (l *Lobby) recordSaved() {
	old, seats, self := l.Saved(), l.talks.term.Seats, l.roster.Self.ID
	var next *Saved
	switch {
	case l.offer != nil:
		next = new(*l.offer)
		next.Holder = self
	case old == nil:
		return
	case old.Holder != self && seats.Of(old.Holder) >= 0:
		next = new(*old)
	}
	if next != nil {
		next.Claims = l.claims(next, cmp.Or(old, next).Claims)
	}
	if format(next) != l.talks.Data()[savedProperty] && l.talks.Edit(savedProperty, l.talks.slot, format(next)) == nil && next == nil {
		l.talks.Changed(savedProperty, l.talks.slot)
	}
	if next != nil && old == nil {
		computers := len(slices.DeleteFunc(slices.Clone(next.Seats), func(s save.Seat) bool { return !s.Computer || !s.Playing }))
		_ = l.talks.Edit(computersProperty, l.talks.slot, format(resized(0, min(computers, l.rules.maxComputers(len(seats))))))
	}
}

// claims keeps the old ones of those who have yet to tell this admin.
func (l *Lobby) claims(s *Saved, old []claim) (claims []claim) {
	for _, seat := range l.talks.term.Seats {
		var party *term.Party
		if owner := l.me.Player(l.talks.term.Seats.Of(seat.ID)); owner != nil {
			party = l.Parties.Of(owner)
		}
		if party == nil {
			claims = append(claims, slices.DeleteFunc(slices.Clone(old), func(c claim) bool { return c.Member != seat.ID || c.Local != seat.Local })...)
			continue
		}
		for _, p := range party.People {
			if p.Local == seat.Local && isIndex(p.Seat-1, s.Seats) {
				claims = append(claims, claim{seat.ID, seat.Local, p.Seat - 1})
			}
		}
	}
	return claims
}

func (l *Lobby) takeSeat(cmd ui.Command) error {
	if s := l.Saved(); s == nil || !isIndex(cmd.Value, s.Seats) {
		return words.Error("command.no-saved-seat")
	}
	return l.Parties.wish(cmd.Local, cmd.Value)
}
