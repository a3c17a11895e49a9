package replay_test

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
)

var sums = netcode.Game[[2]int8, int8]{
	ID:    "sums/1",
	Start: func(s netcode.Setup) [2]int8 { return [2]int8{int8(s.Settings[0])} },
	Step:  func(s *[2]int8, f *netcode.Frame[int8]) { s[0] += f.Inputs[0] },
	Lobby: netcode.Lobby{Settings: []netcode.Setting{{Options: []string{"only"}}}},
}

func FuzzReplay(f *testing.F) {
	const header = `{"game":"sums/1","tickRate":60,"inputBytes":1,"setup":{"seed":"1","players":[{},{}],"settings":[0]}}`
	rows := []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 3, 1, 5, 3, 1, 6}
	world := append([]byte{9, 0, 0, 1, 2, 3, 4, 5, 6, 7}, make([]byte, 39+2)...)
	f.Add(header, byte('R'), rows, byte('W'), world, []byte{})
	f.Fuzz(func(t *testing.T, header string, kind1 byte, body1 []byte, kind2 byte, body2, tail []byte) {
		data := replay.AppendChunk([]byte("HSRP\x01"), 'H', []byte(header))
		data = append(replay.AppendChunk(replay.AppendChunk(data, kind1, body1), kind2, body2), tail...)
		r, err := netcode.OpenReplay(sums, data)
		if err != nil {
			return
		}
		if r.Verify() == nil && r.Frame() != r.End() {
			t.Errorf("it verified, but stands at frame %d of %d", r.Frame(), r.End())
		}
		for _, frame := range []netcode.Tick{r.End(), r.End() / 2, 0} {
			if _ = r.Seek(frame); len(r.Names()) != len(r.Setup().Players) {
				t.Errorf("the names are %q", r.Names())
			}
		}
	})
}
