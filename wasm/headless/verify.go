package headless

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/entry"
)

type verdict struct {
	// Verified is set if the inputs alone lead from the start of the match to the end of the file.
	Verified  bool         `json:"verified"`
	Game      string       `json:"game"`
	Players   []string     `json:"players"`
	First     netcode.Tick `json:"first"`
	Frames    netcode.Tick `json:"frames"`
	Checksum  string       `json:"checksum"`
	Truncated bool         `json:"truncated"`
	// Finished is set if the match has a result, and Stopped if that is because
	// the players agreed to stop.
	Finished bool     `json:"finished"`
	Stopped  bool     `json:"stopped"`
	Forfeit  bool     `json:"forfeit"`
	Winners  []string `json:"winners"`
	// Continued is set if the match went on from a save.
	Continued bool `json:"continued"`
	// These are those of the netcode.Result. Teams is by seat, and empty if there are none.
	Cooperative bool     `json:"cooperative"`
	Headline    string   `json:"headline"`
	Teams       []string `json:"teams"`
	// Loads has each saved state in the file.
	Loads []netcode.ReplayLoad `json:"loads"`
	// Sittings is who sat where when.
	Sittings []netcode.Sitting `json:"sittings"`
}

func runVerify[S, I any](game netcode.Game[S, I], v job.Verify, p printer) error {
	data, err := entry.ReadReplay(game, v.File)
	if err != nil {
		return fmt.Errorf("%w: name a replay that was saved from a match", err)
	}
	replay, err := netcode.OpenReplay(game, data)
	if err == nil {
		err = replay.Verify()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", v.File, err)
	}
	result, finished := replay.Result()
	out := verdict{
		Verified: !slices.ContainsFunc(replay.Loads(), followsGap), Loads: append([]netcode.ReplayLoad{}, replay.Loads()...), Forfeit: replay.Forfeit(),
		Game: game.ID, Players: replay.Names(), First: replay.First(), Frames: replay.End(),
		Checksum: replay.Checksum(), Truncated: replay.Truncated(), Finished: finished, Stopped: replay.Stopped(), Winners: []string{},
		Cooperative: result.Cooperative, Headline: result.Headline, Teams: []string{},
		Continued: replay.Continued(), Sittings: append([]netcode.Sitting{}, replay.Sittings()...),
	}
	if result.Teams != [netcode.MaxPlayers]string{} {
		out.Teams = result.Teams[:len(out.Players)]
	}
	for seat, name := range out.Players {
		if result.Winners.Has(seat) {
			out.Winners = append(out.Winners, name)
		}
	}
	text := out.String()
	if result.Cooperative || result.Headline != "" || len(out.Teams) > 0 {
		text += fmt.Sprintf("\nThe result is %q.", result.Describe(out.Players, -1))
	}
	if slices.ContainsFunc(out.Sittings, func(s netcode.Sitting) bool { return s.First > out.First }) { // Seats have changed hands.
		lines := []string{text}
		for _, s := range out.Sittings {
			lines = append(lines, fmt.Sprintf("Seat %d, frames %d to %d: %q", s.Seat, s.First, s.End, s.Name))
		}
		text = strings.Join(lines, "\n")
	}
	p.result(out, text)
	return nil
}

func followsGap(l netcode.ReplayLoad) bool { return l.From < l.Frame }

func (v verdict) String() string {
	verb := "Verified"
	if !v.Verified {
		verb = "Played"
	}
	text := fmt.Sprintf("%s frames %d to %d of %s, played by %s. The last checksum is %s.", verb, v.First, v.Frames, v.Game, quoted(v.Players), v.Checksum)
	lines := []string{text}
	if v.Continued {
		lines = append(lines, "The match went on from a save, which is taken on trust.")
	}
	for _, l := range v.Loads {
		if followsGap(l) {
			lines = append(lines, fmt.Sprintf("Not checked: frames %d to %d are missing, and the state at frame %d is taken on trust.", l.From, l.Frame, l.Frame))
		} else {
			lines = append(lines, fmt.Sprintf("A state is loaded at frame %d. It is the one that the inputs lead to.", l.Frame))
		}
	}
	text = strings.Join(lines, "\n")
	if !v.Verified && v.Finished {
		text += "\nSo the result is not verified: check the replay of a player who was there throughout."
	}
	switch {
	case v.Truncated:
		return text + "\nThe file is truncated: it was checked up to the cut."
	case v.Stopped:
		return text + "\nThe players agreed to stop."
	case v.Forfeit:
		return text + "\nWon by " + quoted(v.Winners) + ", as the others forfeited."
	case len(v.Winners) > 0:
		return text + "\nWon by " + quoted(v.Winners) + "."
	case v.Finished && !v.Cooperative:
		return text + "\nThe match was a draw."
	}
	return text
}

// quoted keeps names from a file from acting on the terminal.
func quoted(names []string) string {
	var list []string
	for _, name := range names {
		if name != "" { // Nobody has had that seat.
			list = append(list, fmt.Sprintf("%q", name))
		}
	}
	return strings.Join(list, ", ")
}
