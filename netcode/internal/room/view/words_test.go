package view

import (
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

func TestEveryReasonHasItsOwnSentence(t *testing.T) {
	codeOf := map[string]term.Code{}
	for _, code := range term.Codes {
		text := reasonText(term.Reason{Code: code, Name: "Ann", Detail: "why", Objections: []term.Objection{{Name: "Ann", Parts: "Ships"}}})
		if other, taken := codeOf[text]; taken || !strings.HasSuffix(text, ".") {
			t.Errorf("%s reads %q, as does %q", code, text, other)
		}
		codeOf[text] = code
	}
}
