package web

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The scripts are checked against their declarations by tsc, and those against
// the Go types here.
func TestDeclarationsMatchTheGoTypes(t *testing.T) {
	for file, types := range map[string]map[string]any{
		"embed.d.ts":      {"Status": ui.Status{}, "Peer": ui.Peer{}, "Problem": ui.Problem{}, "RoomList": ui.RoomList{}, "PublicRoom": ui.PublicRoom{}},
		"page/types.d.ts": {"View": ui.View{}, "Member": ui.Member{}, "Saved": ui.Saved{}, "Boot": boot{}, "History": proto.History{}, "PastMatch": proto.PastMatch{}},
	} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for name, value := range types {
			var declared, sent []string
			body := regexp.MustCompile(`(?s)interface ` + name + ` \{.*?\n\}`).Find(text)
			for _, field := range regexp.MustCompile(`(?m)^  (\w+)\??:`).FindAllSubmatch(body, -1) {
				declared = append(declared, string(field[1]))
			}
			for field := range reflect.TypeOf(value).Fields() {
				if tag := field.Tag.Get("json"); tag != "-" {
					sent = append(sent, tag)
				}
			}
			if !slices.Equal(declared, sent) {
				t.Errorf("%s gives %s the fields %v, and Go sends %v", file, name, declared, sent)
			}
		}
	}
}
