package save

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
)

var example = File{
	Header: Header{
		Game: "duel/2", Frame: 1234, Own: 1, Seats: []Seat{{Name: "Computer 1", Computer: true, Playing: true}, {Name: "Zoë", Playing: true}},
		Setup: netcode.Setup{Seed: 1 << 63, Settings: []int{2}, Players: []netcode.Player{{Name: "Ann", Choices: [][]int{{1, 0}}}, {Name: "Zoë"}}},
	},
	State: []byte("\x00a state"),
}

func TestFirstFormatOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.save")
	testenv.Check(t, err)
	if f, err := Parse(data, "duel/2"); err != nil || !reflect.DeepEqual(*f, example) {
		t.Errorf("it opens as %+v, and %v", f, err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	data := example.Bytes()
	refused := func(data []byte, game, want string) {
		t.Helper()
		if _, err := Parse(data, game); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, and not %q", data, err, want)
		}
	}
	refused(data, "duel/3", `of the game "duel/2", and this is "duel/3"`)
	refused([]byte("HSRP\x03"), "duel/2", "not a saved match")
	refused(slices.Concat(data[:4], []byte{version + 1}, data[5:]), "duel/2", "newer build")
	for i := len(magic) + 1; i < len(data); i++ {
		refused(data[:i], "duel/2", "cut short")
		refused(slices.Concat(data[:i], []byte{data[i] ^ 4}, data[i+1:]), "duel/2", "damaged")
	}
}

func FuzzSave(f *testing.F) {
	f.Add(example.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data, example.Game)
		if err != nil {
			return
		}
		if again, err := Parse(file.Bytes(), example.Game); err != nil || !bytes.Equal(again.Bytes(), file.Bytes()) || len(file.Describe().Names) > netcode.MaxPlayers {
			t.Errorf("%+v comes back as %+v, and %v", file, again, err)
		}
	})
}
