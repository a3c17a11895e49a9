package netcode

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// Result is how a match ended.
type Result struct {
	// Winners is empty for a draw, or for a cooperative game that was lost.
	Winners Seats
	// Scores has a score for each seat, if the game keeps any.
	Scores [MaxPlayers]int32

	// Cooperative is set if the players won or lost together.
	Cooperative bool
	// Teams has the name of each seat's team, if the game has teams. A name is cut at 32 bytes.
	Teams [MaxPlayers]string
	// Headline, if set, is shown in place of who won, such as "Overrun in wave 7". It is
	// cut at 160 bytes. All players must come to the same one, so it is in one language.
	Headline string
}

// Describe returns the result in a few words, for the player in a seat, or with -1 for a
// spectator. names is by seat. It is in the player's language, so the rules must not use it.
func (r Result) Describe(names []string, seat int) string {
	var winners, teams []string
	for i, name := range names[:min(len(names), MaxPlayers)] {
		if r.Winners.Has(i) {
			winners, teams = append(winners, name), append(teams, r.Teams[i])
		}
	}
	teams = slices.Compact(teams)
	switch oneTeam := len(teams) == 1 && teams[0] != ""; {
	case r.Headline != "":
		return words.Translate(r.Headline)
	case r.Cooperative && r.Winners == 0:
		return words.Say("verdict.defeat")
	case r.Cooperative:
		return words.Say("verdict.victory")
	case len(winners) == 0:
		return words.Say("verdict.draw")
	case oneTeam && r.Winners.Has(seat):
		return words.Say("verdict.your-team")
	case oneTeam:
		return words.Say("verdict.team", "team", words.Translate(teams[0]))
	case r.Winners.Has(seat):
		return words.Say("verdict.you")
	}
	return words.Say("verdict.winners", "names", winners, "n", len(winners))
}

func (r *Result) report(step *rollback.Step) {
	step.Winners, step.Scores = uint8(r.Winners), r.Scores
	step.Verdict = rollback.Verdict{Cooperative: r.Cooperative, Headline: r.Headline, Teams: r.Teams}.Clipped()
}

// resultOf returns the result of a world in which the match is over.
func resultOf(w *rollback.World) (_ Result, over bool) {
	r := Result{Winners: Seats(w.Winners), Scores: w.Scores}
	if v := w.Verdict; v != nil {
		r.Cooperative, r.Headline, r.Teams = v.Cooperative, v.Headline, v.Teams
	}
	return r, w.Over == rollback.ByRules || w.Over == rollback.ByAgreement
}
