package docket

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// HearingTime is how long a verdict waits for the referee.
const HearingTime = 10 * time.Minute

// Evidence is what has come of the exhibit that a player's statement names.
type Evidence struct {
	// Has counts the bytes that have come. The last came at At.
	Has     int       `json:"has,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Finding *Finding  `json:"finding,omitempty"`
}

// Hearing asks a referee about one player's exhibit.
type Hearing struct {
	// By is that player, and Claim the result that they have reported.
	By      proto.ID            `json:"by"`
	Claim   proto.Result        `json:"claim"`
	Keys    map[proto.ID][]byte `json:"keys"`
	Exhibit []byte              `json:"exhibit"`
}

// Answer is a referee's.
type Answer struct {
	Finding
	// Replay is the match by its inputs alone, if the claim is proved. Nameless is that without its people's names.
	Replay   []byte `json:"replay,omitempty"`
	Nameless []byte `json:"nameless,omitempty"`
}

// Finding is what a referee makes of an exhibit. Its JSON form is part of the database's format.
type Finding struct {
	// Doubt says why the exhibit does not prove the claim. It is empty if the inputs lead there
	// from the first frame, and their players have vouched for all but the last few.
	Doubt string `json:"doubt,omitempty"`
	// Vouched has, for each player, up to which frame they have vouched for these inputs.
	// Slack is how many frames an honest player may leave open as they go.
	Vouched map[proto.ID]int `json:"vouched,omitempty"`
	Slack   int              `json:"slack,omitempty"`
	// Signed has the other players' latest vouchers, to hold against those in their own exhibits.
	Signed []Signature `json:"signed,omitempty"`
	// Forgers have vouched for a state that the inputs do not lead to, after this player was made to load one.
	Forgers []proto.ID `json:"forgers,omitempty"`
}

// Signature says that a player has vouched for some inputs, up to a frame of a term.
type Signature struct {
	By     proto.ID    `json:"by"`
	Term   proto.Stamp `json:"term"`
	To     int         `json:"to"`
	Inputs string      `json:"inputs"`
}

// expect takes a statement that is about to replace the voice's last.
func (v *Voice) expect(now time.Time, s *proto.Statement) {
	old := &v.Said
	if s.Exhibit == nil || old.Exhibit == nil || !bytes.Equal(s.Exhibit.Sum, old.Exhibit.Sum) || !bytes.Equal(s.Sum, old.Sum) {
		v.Evidence = Evidence{}
	}
	if s.Show == nil || old.Show == nil || s.Term != old.Term || s.Show.Sent != old.Show.Sent || s.Show.Appeals != old.Show.Appeals {
		v.ShowSince = now
	}
	v.SaidAt, v.Showed = now, false
}

// Upload is a piece of an exhibit that a record has taken, and that its keeper must store. One at
// offset 0 replaces that player's earlier ones. After the Last, the exhibit awaits its hearing.
type Upload struct {
	By proto.ID
	proto.Piece
	Last bool
}

// TakePiece comes after File, if there is a referee. It returns any piece to store, and where the next starts, if one is wanted.
func (r *Record) TakePiece(now time.Time, f *Filing) (taken *Upload, wants *int) {
	v := r.voice(f.own.ID)
	if v == nil || v.Said.Exhibit == nil || f.own.Exhibit == nil || !bytes.Equal(v.Said.Exhibit.Sum, f.own.Exhibit.Sum) {
		return nil, nil
	}
	e, total := &v.Evidence, v.Said.Exhibit.Bytes
	if p := f.piece; p != nil && p.Offset == e.Has && e.Has < total && len(p.Data) == min(proto.PieceBytes, total-e.Has) {
		e.Has, e.At, r.HasExhibits = e.Has+len(p.Data), now, true
		taken = &Upload{v.ID, *p, e.Has == total}
	}
	if e.Has < total {
		wants = new(e.Has)
	}
	return taken, wants
}

// Hearing returns the question about a player's exhibit, or nil if that is not the one that awaits an answer.
func (r *Record) Hearing(by proto.ID, exhibit, sum []byte) *Hearing {
	v := r.voice(by)
	if v == nil || v.Said.Exhibit == nil || v.Evidence.Has != v.Said.Exhibit.Bytes || v.Evidence.Finding != nil {
		return nil
	}
	h := &Hearing{By: by, Keys: map[proto.ID][]byte{}}
	if claim := r.result(v); claim != nil && bytes.Equal(sum, v.Said.Exhibit.Sum) {
		h.Claim, h.Exhibit = *claim, exhibit
	}
	for _, other := range r.Voices {
		h.Keys[other.ID] = other.Key
	}
	return h
}

// Find takes the answer to a hearing, and reports whether that was still awaited.
func (r *Record) Find(h *Hearing, sum []byte, f Finding) bool {
	current := r.Hearing(h.By, h.Exhibit, sum)
	stands := current != nil && len(current.Exhibit) == len(h.Exhibit) && current.Claim.Frames == h.Claim.Frames &&
		current.Claim.Checksum == h.Claim.Checksum && slices.Equal(current.Claim.Players, h.Claim.Players)
	if stands {
		r.voice(h.By).Evidence.Finding = &f
	}
	return stands
}

// proves reports whether a player's exhibit proves what they say, and no other shows that they went on
// playing with someone whom it has gone.
func (r *Record) proves(v *Voice) bool {
	own := v.Evidence.Finding
	return own != nil && own.Doubt == "" && !slices.ContainsFunc(r.Voices, func(other *Voice) bool {
		theirs := other.Evidence.Finding
		return !r.DropIn && other != v && theirs != nil && !other.backs(v) &&
			theirs.Vouched[v.ID] > own.Vouched[other.ID]+own.Slack
	})
}

// awaitsEvidence returns until when a finding on a player's exhibit may come, or the zero time.
func (v *Voice) awaitsEvidence(c Circumstances) time.Time {
	switch e, said := &v.Evidence, &v.Said; {
	case e.Finding != nil || !said.Refereed || said.Exhibit == nil && said.Stand != proto.Over:
		return time.Time{}
	case said.Exhibit != nil && e.Has == said.Exhibit.Bytes:
		return later(e.At, c.Up).Add(HearingTime)
	case v.Presence == HungUp: // Its last pieces may be on their way to the disk.
		return later(v.Since, e.At).Add(time.Second)
	default:
		return later(later(v.SaidAt, e.At), c.Up).Add(AnswerTime)
	}
}

// review holds the players' word against their evidence. It returns the verdict, or else when to ask again.
func (r *Record) review(c Circumstances, word *Verdict) (_ *Verdict, again time.Time) {
	troubled := false
	for _, v := range r.Voices {
		again, troubled = later(again, v.awaitsEvidence(c)), troubled || v.Said.Exhibit != nil && v.Said.Exhibit.Troubled
	}
	version, prover := r.provenVersion(word)
	if settled := word.Agreed && prover != nil && !troubled; !settled && c.Now.Before(again) {
		return nil, again
	}
	if cheats := r.cheats(); len(cheats) > 0 {
		return r.convict(word, cheats), again
	}
	if prover != nil {
		word = r.verdict(true, []Version{version}, prover)
		word.Verified, word.Prover = true, prover.ID
	}
	return word, again
}

// provenVersion returns the one version that is proved, if there is just one. An ending that all have vouched
// for outranks one that they have not.
func (r *Record) provenVersion(word *Verdict) (best Version, prover *Voice) {
	most, tied := -1, false
	for _, version := range word.Versions {
		rank, by := -1, (*Voice)(nil)
		for _, id := range version.By {
			if v := r.voice(id); !version.Abandoned && !version.Unfinished && r.proves(v) && r.rank(v) > rank {
				rank, by = r.rank(v), v
			}
		}
		if tied = tied && rank < most || rank == most; rank > most {
			most, best, prover = rank, version, by
		}
	}
	if tied {
		return best, nil
	}
	return best, prover
}

func (r *Record) rank(v *Voice) int {
	result := r.result(v)
	open := func(other *Voice) bool {
		return other != v && other.Said.Stand != proto.Quit && v.Evidence.Finding.Vouched[other.ID] < result.Frames
	}
	return count(!result.Forfeit && !slices.ContainsFunc(r.Voices, open))
}

// cheats returns those who have vouched for two different inputs, or for a state of their own making.
func (r *Record) cheats() (ids []proto.ID) {
	seen := map[Signature]string{}
	for _, v := range r.Voices {
		f := cmp.Or(v.Evidence.Finding, new(Finding))
		ids = append(ids, f.Forgers...)
		for _, s := range f.Signed {
			place := Signature{By: s.By, Term: s.Term, To: s.To}
			if seen[place] = cmp.Or(seen[place], s.Inputs); seen[place] != s.Inputs {
				ids = append(ids, s.By)
			}
		}
	}
	return ids
}

// convict has cheats and their teams forfeit. It goes by the seats that another player has reported.
func (r *Record) convict(word *Verdict, cheats []proto.ID) *Verdict {
	i := slices.IndexFunc(r.Voices, func(v *Voice) bool { return !slices.Contains(cheats, v.ID) && r.result(v) != nil })
	if i < 0 {
		return word
	}
	result := undecided(*r.result(r.Voices[i]))
	guilty := func(s proto.Standing) bool { return s.Member > 0 && slices.Contains(cheats, proto.ID(s.Member)) }
	for seat, s := range result.Players {
		sides := func(other proto.Standing) bool {
			return guilty(other) && (result.Cooperative || s.Team != "" && s.Team == other.Team)
		}
		result.Players[seat].Won = s.Member != 0 && !guilty(s) && !slices.ContainsFunc(result.Players, sides)
	}
	result.Stopped, result.Abandoned, result.Forfeit = false, false, true
	verdict := r.verdict(true, []Version{{result, []proto.ID{r.Voices[i].ID}}}, r.Voices[i])
	verdict.Verified, verdict.Cheats = !result.Cooperative, slices.Compact(slices.Sorted(slices.Values(cheats)))
	return verdict
}
