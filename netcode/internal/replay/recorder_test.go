package replay_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

func TestLongRecordingKeepsItsStart(t *testing.T) {
	type widest = [netcode.MaxInputBytes]byte
	const frames = 140_000
	g := netcode.Game[uint8, widest]{
		ID: "wide/1", Start: func(netcode.Setup) uint8 { return 0 },
		Step: func(s *uint8, f *netcode.Frame[widest]) { *s += f.Inputs[7][0] },
	}
	compiled, err := bridge.Compile(g)
	testenv.Check(t, err)
	setup := g.Lobby.DefaultSetup(8, 1)
	machine, err := compiled.(*bridge.Rules[widest, netcode.Setup, netcode.Piece]).Machine(setup, nil)
	testenv.Check(t, err)
	described, _ := json.Marshal(setup)
	recorder := replay.NewRecorder(replay.Header{Game: g.ID, TickRate: 60, InputBytes: netcode.MaxInputBytes, Setup: described})
	session := rollback.New(rollback.Config{Machine: machine, Journal: recorder})
	session.Begin(rollback.Term{Players: 1, Companions: [8]uint8{0xfe}})
	noise := rand.NewChaCha8([32]byte{})
	read := func(buf []byte, _ int) []byte {
		var input widest
		_, _ = noise.Read(input[:])
		return append(buf, input[:]...)
	}
	for now := time.Duration(0); session.Confirmed() < frames; {
		now = session.Advance(now, read, nil)
	}
	file := recorder.File(session, nil)
	r, err := netcode.OpenReplay(g, file)
	testenv.Check(t, err)
	if err := r.Verify(); err != nil || len(file) < 33<<20 || len(r.Loads()) > 0 || r.End() < frames || r.Truncated() {
		t.Errorf("%d bytes have frames %d to %d: %v", len(file), r.First(), r.End(), err)
	}
}
