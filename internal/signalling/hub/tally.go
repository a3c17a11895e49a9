package hub

import (
	"reflect"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// ResultTime is how long after the first report of a result the others have for theirs. One who
// has hung up for that long has quit.
const ResultTime = 30 * time.Second

// Tally is what the server knows of a match whose result is open. Its JSON form is part of the
// database's format.
//
// It goes only by what each member says of itself, and by its sockets. So no admin can decide who
// has a say.
type Tally struct {
	proto.MatchID
	Voices   []Voice   `json:"voices"`
	Versions []Version `json:"versions,omitempty"`
	// Unseen is set if the server heard nothing of the match before its end. It then can't know
	// who else played.
	Unseen bool `json:"unseen,omitempty"`
	// reportedAt is when the first version came.
	reportedAt time.Duration
}

// Voice is an entrant, and where it stands.
type Voice struct {
	Entrant
	Stand stand `json:"stand"`
	// With has the members that it last said it played with.
	With []proto.ID `json:"with,omitempty"`
	// Away says how its socket has ended, if it has. That was at awayAt.
	Away   away `json:"away,omitempty"`
	awayAt time.Duration
}

type stand string

const (
	inPlay   stand = "playing"
	reported stand = "reported"
	// movedOn is for one whose match has ended with no result, as when the admin aborts it.
	movedOn stand = "moved-on"
	// satOut is for one who has lost its seat, or been kicked, and quit for one who has left the room in play.
	satOut stand = "out"
	quit   stand = "quit"
)

type away string

const (
	hungUp away = "hung-up"
	cutOff away = "cut-off"
)

func (t *Tally) voice(id proto.ID) *Voice {
	if i := slices.IndexFunc(t.Voices, func(v Voice) bool { return v.ID == id }); i >= 0 {
		return &t.Voices[i]
	}
	return nil
}

// enter returns a member's voice. In a long drop-in match, those who have gone make way.
func (t *Tally) enter(m *member) *Voice {
	if v := t.voice(m.ID); v != nil {
		return v
	}
	if len(t.Voices) >= MaxMembers {
		i := max(slices.IndexFunc(t.Voices, func(v Voice) bool { return v.Stand != inPlay && v.Stand != reported || v.Away != "" }), 0)
		t.Voices = slices.Delete(t.Voices, i, i+1)
	}
	t.Voices = append(t.Voices, Voice{Entrant: Entrant{m.ID, m.Name, m.account}})
	return &t.Voices[len(t.Voices)-1]
}

// add takes a member's first report.
func (t *Tally) add(now time.Duration, m *member, result proto.Result) {
	v := t.enter(m)
	if v.Stand == reported {
		return
	}
	if v.Stand = reported; len(t.Versions) == 0 {
		t.reportedAt = now
	}
	if i := slices.IndexFunc(t.Versions, func(v Version) bool { return reflect.DeepEqual(v.Result, result) }); i >= 0 {
		t.Versions[i].By = append(t.Versions[i].By, m.ID)
	} else if len(t.Versions) < proto.MaxSeats {
		t.Versions = append(t.Versions, Version{result, []proto.ID{m.ID}})
	}
}

// due reports whether there is a result, and nothing more to wait for.
func (t *Tally) due(now time.Duration) bool {
	awaited := func(v Voice) bool {
		return v.Stand == inPlay && (v.Away == "" || now-v.awayAt < ResultTime)
	}
	return len(t.Versions) > 0 && (now-t.reportedAt >= ResultTime || !t.Unseen && !slices.ContainsFunc(t.Voices, awaited))
}

// agreed reports whether all who finished have reported the same. They must also outnumber
// those who were put out or cut off, or an admin could win by that. Only one who quits in play has no say.
func (t *Tally) agreed(now time.Duration) bool {
	result := t.Versions[0]
	var finished, out []Voice
	for _, v := range t.Voices {
		switch {
		case v.Stand == reported && slices.ContainsFunc(result.Players, func(s proto.Standing) bool { return s.Member == int(v.ID) }):
			finished = append(finished, v)
		case v.Stand == reported, v.Stand == movedOn, v.Stand == inPlay && v.Away == "":
			return false
		case v.Stand == satOut, v.Stand == inPlay && (v.Away == cutOff || now-v.awayAt < ResultTime):
			out = append(out, v)
		}
	}
	for _, v := range out { // Nobody is outnumbered by members that they never played with.
		finished = slices.DeleteFunc(finished, func(other Voice) bool { return !slices.Contains(v.With, other.ID) })
	}
	stranger := func(s proto.Standing) bool { return s.Member > 0 && t.voice(proto.ID(s.Member)) == nil }
	return len(t.Versions) == 1 && !result.Unfinished && len(finished) > len(out) && !slices.ContainsFunc(result.Players, stranger)
}

// isPlayed reports whether anyone is in play, who with online set must also be that.
func (t *Tally) isPlayed(online bool) bool {
	return slices.ContainsFunc(t.Voices, func(v Voice) bool { return v.Stand == inPlay && (!online || v.Away == "") })
}

func (t *Tally) verdict(agreed bool) Verdict {
	v := Verdict{MatchID: t.MatchID, Agreed: agreed, Versions: t.clone().Versions}
	for _, voice := range t.Voices {
		v.Entrants = append(v.Entrants, voice.Entrant)
	}
	for _, version := range v.Versions {
		for seat, s := range version.Players {
			if e, found := v.Entrant(s.Member); found && s.Local == 0 { // The server knows better.
				version.Players[seat].Name = e.Name
			}
		}
	}
	return v
}

func (t *Tally) clone() Tally {
	c := *t
	c.Voices, c.Versions = slices.Clone(t.Voices), slices.Clone(t.Versions)
	for i, v := range c.Versions {
		c.Versions[i].Players, c.Versions[i].By = slices.Clone(v.Players), slices.Clone(v.By)
	}
	return c
}
