package signal

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/ladder"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Result is how a match has ended. Each match has exactly one. docs/security.md says what it proves.
type Result struct {
	// ID is the same each time that the result is delivered.
	ID string `json:"id"`
	// Game is the game's ID. Room is the room's code, or the claim room of a site's token. Match is as in its ui.Outcome.
	Game  string    `json:"game"`
	Room  string    `json:"room"`
	Match int       `json:"match"`
	Ended time.Time `json:"ended"`
	// Members are the machines that played, each by its own word.
	Members []ResultMember `json:"members"`

	// Verified is set if a referee has simulated the match again, and has come to the Outcome. ReplayFile
	// and ReplayPage are then where to fetch and to watch it, while it is kept.
	Verified   bool   `json:"verified"`
	ReplayFile string `json:"replayFile"`
	ReplayPage string `json:"replayPage"`

	// Agreed is set if all who finished have reported the Outcome, or if it is Verified. Otherwise that is
	// nil, and Versions has each that was reported.
	Agreed   bool      `json:"agreed"`
	Outcome  *Outcome  `json:"outcome"`
	Versions []Outcome `json:"versions"`
}

// ResultMember is one machine's first player.
type ResultMember struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Account is an [Account.ID], or 0 for a guest. A deleted account leaves neither that nor a name.
	Account int64 `json:"account"`
	// Subject is the claim sub of a site's token, or empty.
	Subject string `json:"subject"`
	// Rating is theirs after a rated match, which has changed it by RatingChange. Otherwise both are 0.
	Rating       int `json:"rating"`
	RatingChange int `json:"ratingChange"`
	// Cheated is set if the referee has caught them, and has had them forfeit.
	Cheated bool `json:"cheated"`
	// Fate is what the match counts as for them, as in their history: "won", "lost" or "drawn". It
	// does not count if that is "stopped", "left", "practice" or "disputed".
	Fate string `json:"fate"`
}

// Outcome is one version of how a match ended.
type Outcome struct {
	// ReportedBy has the IDs of the members who say so.
	ReportedBy []int `json:"reportedBy"`
	// Checksum is that of the state after so many Frames, as `hindsight replay verify` prints it.
	Frames   int    `json:"frames"`
	Checksum string `json:"checksum"`
	// Stopped is set if the match has no winner because the players agreed to stop, or along with
	// Abandoned because it could not be played out. Forfeit is set if all but the winner had given up or gone.
	// Unfinished is set if others announced a result while the match went on for these members.
	Stopped    bool `json:"stopped"`
	Abandoned  bool `json:"abandoned"`
	Forfeit    bool `json:"forfeit"`
	Unfinished bool `json:"unfinished"`
	// Continued is set if the match went on from a save, which a player may have edited.
	Continued bool `json:"continued"`
	// These are as the game gave them.
	Cooperative bool   `json:"cooperative"`
	Headline    string `json:"headline"`
	// Players is in seat order.
	Players []Standing `json:"players"`
}

// Standing is how one seat did.
type Standing struct {
	Seat int `json:"seat"`
	// Member is the ID of the machine, and 0 for a computer player. Local is 0 for its first
	// player, who alone can have an Account.
	Member  int    `json:"member"`
	Local   int    `json:"local"`
	Name    string `json:"name"`
	Account int64  `json:"account"`
	Subject string `json:"subject"`
	Won     bool   `json:"won"`
	Score   int    `json:"score"`
	Team    string `json:"team"`
}

func resultOf(stored store.Result, links ladder.Links) Result {
	r := Result{ID: stored.ID, Game: stored.Game, Room: stored.Room, Match: int(stored.Match), Ended: stored.Ended.UTC(), Agreed: stored.Agreed, Verified: stored.Verified}
	r.ReplayFile, r.ReplayPage = links.Of(stored.Game, stored.Replay)
	for _, e := range stored.Entrants {
		fate := stored.FateOfEntrant(e)
		if e.Account != 0 {
			fate = stored.FateOf(e.Account)
		}
		rating := cmp.Or(e.Rating, new(proto.Rating))
		r.Members = append(r.Members, ResultMember{
			ID: int(e.ID), Name: e.Name, Account: e.Account, Subject: e.Subject, Fate: string(fate),
			Rating: rating.Rating, RatingChange: rating.Change, Cheated: slices.Contains(stored.Cheats, e.ID),
		})
	}
	for _, version := range stored.Versions {
		r.Versions = append(r.Versions, outcomeOf(stored.Verdict, version))
	}
	if r.Agreed {
		r.Outcome, r.Versions = &r.Versions[0], []Outcome{}
	}
	return r
}

func outcomeOf(verdict docket.Verdict, v docket.Version) Outcome {
	o := Outcome{
		Frames: v.Frames, Checksum: v.Checksum, Stopped: v.Stopped, Abandoned: v.Abandoned, Forfeit: v.Forfeit, Unfinished: v.Unfinished,
		Continued: v.Continued, Cooperative: v.Cooperative, Headline: v.Headline, Players: []Standing{},
	}
	for _, id := range slices.Sorted(slices.Values(v.By)) {
		o.ReportedBy = append(o.ReportedBy, int(id))
	}
	for seat, p := range v.Players {
		s := Standing{Seat: seat, Member: max(p.Member, 0), Local: p.Local, Name: p.Name, Won: p.Won, Score: p.Score, Team: p.Team}
		if e, _ := verdict.Entrant(p.Member); p.Local == 0 {
			s.Account, s.Subject = e.Account, e.Subject
		}
		if p.Member != 0 {
			o.Players = append(o.Players, s)
		}
	}
	return o
}
