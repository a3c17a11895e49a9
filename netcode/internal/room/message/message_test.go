package message

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// A failure here means that the wire has changed. Raise Version with the page.
func TestProtocolPageHasEveryKindAndField(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]any{
		"A term": term.Term{}, "A seat": term.Seat{}, "A match": term.Match{},
		"A reason": term.Reason{}, "An objection": term.Objection{}, "A negotiation": negotiate.Message{},
	}
	for k, body := range [Kinds]any{
		Propose: ProposeBody{}, Promise: PromiseBody{}, Install: InstallBody{}, Feed: FeedBody{},
		Chat: ChatBody{}, Table: TableBody{}, Board: BoardBody{}, Request: RequestBody{},
		Vote: VoteBody{}, Donate: DonateBody{}, State: StateBody{}, Loaded: LoadedBody{}, Finding: FindingBody{},
		DeepCheck: DeepCheckBody{}, Answer: AnswerBody{},
	} {
		rows[fmt.Sprint(k, " | ", Kind(k))] = body
	}
	for _, code := range term.Codes {
		if !strings.Contains(string(page), "`"+string(code)+"`") {
			t.Errorf("the page lacks the reason %s", code)
		}
	}
	for start, body := range rows {
		_, rest, found := strings.Cut(string(page), "\n| "+start+" |")
		if !found {
			t.Errorf("no row starts with %q", start)
		}
		if body == nil {
			continue
		}
		row, _, _ := strings.Cut(rest, "\n")
		for _, field := range reflect.VisibleFields(reflect.TypeOf(body)) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.Anonymous && !strings.Contains(row, "`"+name+"`") {
				t.Errorf("the row %q lacks the field %s", start, field.Name)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Encode(State, proto.Stamp{Round: 1, Number: 300, Admin: 2}, StateBody{Frame: 7}, []byte("world")))
	f.Add([]byte{byte(Kinds), 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse(data)
		if err != nil {
			return
		}
		again, err := Parse(Encode(m.Kind, m.Stamp, nil, m.Blob))
		if err != nil || again.Kind.String() != m.Kind.String() || again.Stamp != m.Stamp || !bytes.Equal(again.Blob, m.Blob) {
			t.Errorf("%+v came back as %+v (%v)", m, again, err)
		}
	})
}
