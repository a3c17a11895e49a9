package room

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
)

// A failure here means that the wire has changed. Raise protocolVersion with the page.
func TestProtocolPageHasEveryKindAndField(t *testing.T) {
	page, err := os.ReadFile("../../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]any{"A term": term{}, "A seat": seat{}, "A match": matchInfo{}, "A negotiation": negotiate.Message{}}
	for k, message := range [...]struct {
		name string
		body any
	}{
		kindTell: {"tell", nil}, kindPropose: {"propose", proposal{}}, kindPromise: {"promise", promise{}},
		kindInstall: {"install", installation{}}, kindBye: {"bye", nil},
		kindHello: {"hello", nil}, kindWelcome: {"welcome", nil}, kindDismissed: {"dismissed", nil},
		kindSnapshot: {"snapshot", nil}, kindFeed: {"feed", feed{}},
		kindChat: {"chat", chatBatch{}}, kindTable: {"table", tableMessage{}}, kindBoard: {"board", board{}},
		kindLobby: {"lobby", nil}, kindEnding: {"ending", nil}, kindRequest: {"request", request{}},
		kindRecheck: {"recheck", nil}, kindVote: {"vote", vote{}}, kindDonate: {"donate", donation{}},
		kindState: {"state", gift{}}, kindLoaded: {"loaded", loaded{}}, kindFinding: {"finding", finding{}},
		kindShared: {"shared", nil}, kindDeepCheck: {"deep check", deepCheck{}}, kindAnswer: {"answer", answer{}},
	} {
		rows[fmt.Sprint(k, " | ", message.name)] = message.body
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
			if field.IsExported() && !field.Anonymous && !strings.Contains(row, "`"+name+"`") {
				t.Errorf("the row %q lacks the field %s", start, field.Name)
			}
		}
	}
}
