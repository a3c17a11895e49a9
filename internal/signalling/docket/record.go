package docket

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// maxVoices bounds a record. In a long drop-in match, the first to have gone make way.
const maxVoices = 128

// Record is what the server knows of a match that has no verdict yet. The zero value is that of
// a match that it has not heard of. Its JSON form is part of the database's format.
type Record struct {
	Room  string `json:"room"`
	Game  string `json:"game"`
	Rules string `json:"rules,omitempty"`
	proto.MatchID
	DropIn bool `json:"dropIn,omitempty"`
	// Voices has all who are known to have played, and so have a say.
	Voices []*Voice `json:"voices"`
	// Results has those that the voices' sums stand for, as far as they have come.
	Results []Known `json:"results"`
	// HasExhibits is set once any piece of one has been taken.
	HasExhibits bool `json:"hasExhibits,omitempty"`
	// Concluded is when the server first knew that some players had finished.
	Concluded time.Time `json:"concluded,omitzero"`
}

// Known is a result and its sum.
type Known struct {
	Sum    []byte       `json:"sum"`
	Result proto.Result `json:"result"`
}

// Voice is one player's part in a Record.
type Voice struct {
	Entrant
	// Said is their latest statement. Until Heard is set there has been none, and it only says Playing.
	Said  proto.Statement `json:"said"`
	Heard bool            `json:"heard,omitempty"`
	// SumSince is when its Sum last changed.
	SumSince time.Time `json:"sumSince,omitzero"`

	// Missed is the latest term that others have played without them, and without excuse.
	Missed proto.Stamp `json:"missed,omitzero"`

	// Presence has held since Since. Socket is the last that they attended by, unless it has ended.
	Presence Presence  `json:"presence"`
	Since    time.Time `json:"since"`
	Socket   Socket    `json:"socket,omitzero"`

	// Key is known from any ticket of theirs. SaidAt is when the statement came, and ShowSince when its Show last changed.
	Key       []byte    `json:"key,omitempty"`
	SaidAt    time.Time `json:"saidAt,omitzero"`
	ShowSince time.Time `json:"showSince,omitzero"`
	// Showed is set if the player's input has been passed on. It is not if another has brought the statement.
	Showed   bool     `json:"showed,omitempty"`
	Evidence Evidence `json:"evidence,omitzero"`
}

// Presence is what the server can tell of a player by their socket.
type Presence string

// The presences.
const (
	Attends Presence = "attends"
	// HungUp is for one whose program has ended, and CutOff for one who may be playing on.
	HungUp Presence = "hung-up"
	CutOff Presence = "cut-off"
)

// Socket names one connection to one run of a server.
type Socket struct {
	Server string `json:"server"`
	Number uint64 `json:"number"`
}

func (v *Voice) become(now time.Time, p Presence) {
	if p != v.Presence {
		v.Presence, v.Since = p, now
	}
}

// Empty reports whether no player has been heard.
func (r *Record) Empty() bool {
	return !slices.ContainsFunc(r.Voices, func(v *Voice) bool { return v.Heard })
}

func (r *Record) voice(id proto.ID) *Voice {
	if i := slices.IndexFunc(r.Voices, func(v *Voice) bool { return v.ID == id }); i >= 0 {
		return r.Voices[i]
	}
	return nil
}

// result returns what a voice's statement stands for, or nil if that has not come.
func (r *Record) result(v *Voice) *proto.Result {
	if i := slices.IndexFunc(r.Results, func(k Known) bool { return bytes.Equal(k.Sum, v.Said.Sum) }); i >= 0 {
		return &r.Results[i].Result
	}
	return nil
}

// File takes a filing, and reports whether its sender has a say. That is so for those who began the
// match, and for whoever one with a say has played with.
func (r *Record) File(now time.Time, f *Filing, by Socket) (heard bool) {
	if r.Empty() {
		*r = Record{Room: f.own.Room, Game: f.own.Game, Rules: f.own.Rules, MatchID: f.own.MatchID, DropIn: f.own.DropIn}
		r.admit(now, f.own.Starters)
	}
	// Who came later is vouched for by an earlier one.
	all := append([]Deposition{f.own}, f.others...)
	for taken := true; taken; {
		before := len(all)
		all = slices.DeleteFunc(all, func(d Deposition) bool { return r.take(now, d) })
		taken = len(all) < before
	}
	v := r.voice(f.own.ID)
	if v == nil || !v.Heard {
		return false
	}
	for _, t := range f.tickets {
		if silent := r.voice(t.ID); silent != nil && silent.Key == nil {
			silent.Entrant, silent.Key = t.Entrant, t.Key
		}
	}
	if f.Attends {
		v.Showed = v.Showed || f.Shown() != nil && v.Said.Show != nil && v.Said.Number == f.own.Number
		v.Socket = by
		v.become(now, Attends)
	}
	r.learn(Known{f.own.Sum, f.result})
	return true
}

// take reports whether the speaker has a voice.
func (r *Record) take(now time.Time, d Deposition) bool {
	v := r.voice(d.ID)
	if v == nil {
		return false
	}
	if stale := v.Heard && !d.After(&v.Said); stale || !d.signed.IsBy(d.Key) {
		return true
	}
	if !v.Heard { // Logging in or out later changes nothing of who wins or loses.
		v.Entrant, v.Key = d.Entrant, d.Key
	}
	v.expect(now, d.Statement)
	if !bytes.Equal(v.Said.Sum, d.Sum) {
		v.SumSince = now
	}
	if v.Said, v.Heard = *d.Statement, true; v.Presence == HungUp { // They may have come back, unseen.
		v.become(now, CutOff)
	}
	r.admit(now, d.With)
	for _, other := range r.Voices {
		if !slices.Contains(d.With, other.ID) && !slices.Contains(d.Excused, other.ID) && d.Term.Compare(other.Missed) > 0 {
			other.Missed = d.Term
		}
	}
	return true
}

func (r *Record) admit(now time.Time, ids []proto.ID) {
	for _, id := range ids {
		if r.voice(id) != nil {
			continue
		}
		if len(r.Voices) >= maxVoices {
			gone := slices.IndexFunc(r.Voices, func(v *Voice) bool { return v.Presence != Attends && !slices.Contains(ids, v.ID) })
			if gone < 0 {
				return
			}
			r.Voices = slices.Delete(r.Voices, gone, gone+1)
		}
		r.Voices = append(r.Voices, &Voice{Entrant: Entrant{ID: id}, Said: proto.Statement{Stand: proto.Playing}, Presence: CutOff, Since: now})
	}
}

// learn adds a result, and forgets those that can no longer become the verdict, and that no referee is asked about.
func (r *Record) learn(k Known) {
	latest := r.latest().Said.Term
	r.Results = append(slices.DeleteFunc(r.Results, func(old Known) bool {
		return bytes.Equal(old.Sum, k.Sum) || !slices.ContainsFunc(r.Voices, func(v *Voice) bool {
			matters := v.Said.Term == latest || v.ended() || v.Said.Stand == proto.Objects || v.Said.Exhibit != nil
			return matters && bytes.Equal(v.Said.Sum, old.Sum)
		})
	}), k)
}

// latest returns a voice of the newest term.
func (r *Record) latest() *Voice {
	return slices.MaxFunc(r.Voices, func(a, b *Voice) int {
		return cmp.Or(cmp.Compare(count(a.Heard), count(b.Heard)), a.Said.Term.Compare(b.Said.Term))
	})
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// Disconnect takes the end of a socket that a player has attended by.
func (r *Record) Disconnect(now time.Time, s Socket, how Presence) {
	for _, v := range r.Voices {
		if v.Socket == s {
			v.Socket = Socket{}
			v.become(now, how)
		}
	}
}
