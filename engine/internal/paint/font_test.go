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
