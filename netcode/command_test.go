package netcode

import (
	"bytes"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

func TestServerKeepsAllTheProgressThatAGameMayHave(t *testing.T) {
	if MaxProgressBytes != proto.MaxProgressBytes {
		t.Errorf("a game may have %d bytes, and the server keeps %d", MaxProgressBytes, proto.MaxProgressBytes)
	}
}

func FuzzCommand(f *testing.F) {
	type order struct {
		Units []int32
		Names map[string]bool
		Then  *order
	}
	r := rules[int32, uint8]{Game: Game[int32, uint8]{Commands: []any{"", order{}}}}
	if err := r.compileCommands(); err != nil {
		f.Fatal(err)
	}
	for _, command := range []any{"word", order{[]int32{1, 2}, map[string]bool{"a": true}, &order{}}} {
		data, _ := r.commands.encode(command)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		command := r.commands.decode(data)
		if command == nil || len(data) > MaxCommandBytes {
			return
		}
		once, err := r.commands.encode(command)
		if twice, _ := r.commands.encode(r.commands.decode(once)); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%+v does not come back as it went: %v", command, err)
		}
	})
}
