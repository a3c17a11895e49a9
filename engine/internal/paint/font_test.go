package paint

import (
	"testing"
	"unicode/utf8"
)

func TestEveryLetterHasItsOwnGlyph(t *testing.T) {
	seen := map[string]rune{}
	for r := range rune(utf8.RuneSelf) {
		if _, ok := strokes(r); ok {
			pixels := string(glyph(r, 7).Pix)
			if twin, ok := seen[pixels]; ok {
				t.Errorf("%q and %q look the same", r, twin)
			}
			seen[pixels] = r
		}
	}
	if len(seen) != len(glyphs) {
		t.Errorf("%d letters have %d glyphs", len(seen), len(glyphs))
	}
}

func TestAccentsAreDropped(t *testing.T) {
	if len(accented) != 2*len(bare) {
		t.Fatalf("%d bytes of accented letters stand for %d bare ones", len(accented), len(bare))
	}
	if got, ok := Spell("àçéíñøšüž"); got != "ACEINOSUZ" || !ok {
		t.Errorf("got %q, %v", got, ok)
	}
}

func TestClipKeepsTheNumberAtTheEnd(t *testing.T) {
	width := TextWidth("SIXSIX", 7)
	for text, want := range map[string]string{"ZOE": "ZOE", "COMPUTER 2": "COMPU2", "AMBER FALCON": "AMBER", "12345678": "123678"} {
		if got := Clip(text, 7, width); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}
