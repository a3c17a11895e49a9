package referee

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/evidence"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
)

// Answer reads one question of a server's, and writes the answer on a new line. Their form is private to a release of Hindsight.
func Answer[S, I any](g netcode.Game[S, I], question io.Reader, answer io.Writer) error {
	var h *docket.Hearing
	var reply any
	err := json.NewDecoder(question).Decode(&h)
	if err == nil && h == nil {
		reply, err = room.GameKey(g)
	} else if err == nil {
		reply = hear(g.WithDefaults(), h)
	}
	if err != nil {
		return err
	}
	text, _ := json.Marshal(reply) // It is plain data.
	_, err = fmt.Fprintf(answer, "\n%s", text)
	return err
}

func hear[S, I any](g netcode.Game[S, I], h *docket.Hearing) (answer docket.Answer) {
	t, err := open(g, h)
	if err == nil {
		err = t.play()
		answer.Finding = t.audit.finding(t.misled)
	}
	if err == nil {
		err = t.compare(h.Claim)
	}
	if err != nil {
		answer.Doubt = err.Error()
		return answer
	}
	answer.Replay, answer.Nameless = t.replays(h.Claim)
	return answer
}

func open[S, I any](g netcode.Game[S, I], h *docket.Hearing) (*trial, error) {
	exhibit, err := evidence.ParseExhibit(h.Exhibit)
	if err != nil {
		return nil, err
	}
	t := new(trial)
	if t.file, err = replay.Parse(exhibit.Replay); err != nil {
		return nil, err
	}
	compiled, err := bridge.Compile(g)
	rules, _ := compiled.(*bridge.Rules[I, netcode.Setup, netcode.Piece])
	if err = cmp.Or(err, json.Unmarshal(t.file.Header.Setup, &t.setup)); err == nil {
		t.machine, err = rules.Machine(t.setup, t.file.Header.Continued)
	}
	if err != nil {
		return nil, err
	}
	match := evidence.MatchOf(t.file.Header)
	if match != evidence.MatchOf(replay.HeaderOf(g.ID, t.file.Header.Setup, t.machine)) || uint32(t.setup.Seed) != h.Claim.Seed {
		return nil, errors.New("it is of another game or match")
	}
	computers := len(slices.DeleteFunc(slices.Clone(t.setup.Players), func(p netcode.Player) bool { return !p.Computer }))
	t.needsTwo = !g.DropIn && 1+computers < g.MinPlayers
	t.audit = newAudit(t.machine, h, match, exhibit.Vouchers)
	return t, nil
}

// compare holds a claim against the world that the inputs have led to.
func (t *trial) compare(claim proto.Result) error {
	w, frames := t.world, t.file.End()
	verdict, winners := cmp.Or(w.Verdict, new(rollback.Verdict)), w.Winners
	if w.Over != rollback.NotOver {
		frames = w.OverAt
	}
	sameKind := claim.Stopped == (w.Over == rollback.ByAgreement) && claim.Forfeit == (w.Over == rollback.NotOver) && claim.Continued == (t.machine.Continued != nil)
	switch {
	case claim.Abandoned || w.Over == rollback.Crashed:
		return errors.New("the match was not played out")
	case !sameKind || claim.Cooperative != verdict.Cooperative || claim.Headline != verdict.Headline:
		return errors.New("its inputs lead to another kind of ending")
	case claim.Frames != int(frames) || claim.Checksum != rollback.FormatSum(rollback.Sum(w.Append(nil))):
		return fmt.Errorf("its inputs lead to another state, at frame %d", frames)
	}
	for slot, seat := range w.SeatOf[:t.machine.Slots] {
		var s proto.Standing
		if int(seat) < len(claim.Players) {
			s = claim.Players[seat]
		}
		won := winners>>seat&1 != 0 || claim.Forfeit && s.Member == int(t.audit.by) && s.Local == 0
		if s.Member != 0 && (s.Won != won || s.Score != t.machine.ScoreOf(w, int(seat)) || s.Team != verdict.Teams[seat]) {
			return fmt.Errorf("its inputs lead to another standing for seat %d", seat)
		}
		if who := t.machine.Who(w, slot); who.Computer != (s.Member < 0) || !who.Computer && !t.audit.hasPlayed(slot, s.Member, who.Name != "") {
			return fmt.Errorf("another than member %d has played seat %d", s.Member, seat)
		}
	}
	return nil
}

// replays returns the match by its inputs alone, and that again with seats' numbers for its people's names.
// A name may be in the state, so the second has no checksums.
func (t *trial) replays(claim proto.Result) (named, nameless []byte) {
	var forfeit *replay.Forfeit
	if claim.Forfeit {
		forfeit = &replay.Forfeit{Winner: slices.IndexFunc(claim.Players, func(s proto.Standing) bool { return s.Won })}
	}
	name := func(slot int) string { return fmt.Sprint("Player ", slot+1) }
	header, setup := t.file.Header, t.setup
	setup.Players = slices.Clone(setup.Players)
	for seat := range setup.Players {
		if p := &setup.Players[seat]; !p.Computer {
			p.Name = name(seat)
		}
	}
	if header.Setup, _ = json.Marshal(setup); header.Continued != nil { // It is plain data.
		header.Continued = new(*header.Continued)
		header.Continued.Starters = slices.Clone(header.Continued.Starters)
		for i, s := range header.Continued.Starters {
			header.Continued.Starters[i].Name = name(s.Seat)
		}
	}
	var blank []replay.Chunk
	for _, c := range t.chunks {
		rows, _ := t.machine.ParseRows(c.Rows) // It has been played.
		blank = append(blank, replay.Chunk{Rows: t.machine.Rename(rows, name)})
	}
	return replay.Write(t.file.Header, t.chunks, forfeit), replay.Write(header, blank, forfeit)
}
