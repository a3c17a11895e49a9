package paint

import (
	"image"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The font is capitals, drawn as strokes on a grid 4 wide and 6 high.
const (
	gridHeight = 6
	advance    = 5.7
	// margin is the room around the grid for the strokes' thickness.
	margin = 1
)

// strokes returns a glyph's polylines, as pairs of digits x, y.
func strokes(r rune) (polylines string, ok bool) {
	const runes = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 .,:!?'-_+/()"
	if twin := slices.Index([]rune("АВЕЁКМНОРСТХЗ"), r); twin >= 0 {
		r = rune("ABEEKMHOPCTX3"[twin])
	}
	i := strings.IndexRune(runes, r)
	if i < 0 {
		polylines, ok = cyrillic[r]
		return polylines, ok
	}
	return glyphs[i], true
}

var glyphs = [...]string{
	"060110304146 0444", "063645443303 3342413000 0006", "4130100105163645", "00304145360600", "40000646 0333",
	"400006 0333", "41301001051636454323", "0006 4046 0343", "1030 2026 1636", "204045361605", "0006 402303 2346",
	"000646", "0600234046", "06004640", "103041453616050110", "06003041433404", "103041453616050110 2446",
	"06003041423303 2346", "413010010213334445361605", "0040 2026", "000516364540", "002640", "0006234640",
	"0046 4006", "002340 2326", "00400646",
	"103041453616050110 2323", "112026 1636", "01103041420646", "0110304142334445361605 2333", "200444 3236",
	"400002324345361605", "3010010516364544330303", "004016", "13020110304142331304051636454433", "1636454130100102134343",
	"", "2626", "2517", "2222 2525", "2024 2626", "011030414223 2626", "2021", "1333", "0646", "0343 2125", "1630", "30212536", "10212516",
}

// cyrillic has the Russian letters that have no Latin twin.
var cyrillic = map[rune]string{
	'Б': "400006364544330303", 'Г': "400006", 'Д': "06054546 15103035", 'Ж': "2026 002306 402346", 'И': "00064046", 'Й': "01064146 1030",
	'Л': "06151120404646", 'П': "06004046", 'У': "0023 4016", 'Ф': "2026 110203143443423111", 'Ц': "00054546 3035", 'Ч': "00021343 4046",
	'Ш': "00064640 2026", 'Щ': "00054546 2025 4045", 'Ъ': "001016364544331313", 'Ы': "00061625241303 4046", 'Ь': "0006364544330303",
	'Э': "0110304145361605 2343", 'Ю': "0006 0323 304145362521 2130", 'Я': "4640100102134343 2306",
}

// Accented letters are drawn without their accents.
const (
	accented = "ÀÁÂÃÄÅĀĂĄÇĆČĎÈÉÊËĒĘĚĞÌÍÎÏĪİŁÑŃŇÒÓÔÕÖØŐŘŚŞŠßŢŤÙÚÛÜŪŮŰÝŸŹŻŽ"
	bare     = "AAAAAAAAACCCDEEEEEEEGIIIIIILNNNOOOOOOORSSSSTTUUUUUUUYYZZZ"
)

// Spell returns the text in the font's own letters. It reports false if the font
// lacks one.
func Spell(text string) (string, bool) {
	complete := true
	return strings.Map(func(r rune) rune {
		r = unicode.ToUpper(r)
		if i := strings.IndexRune(accented, r); i >= 0 {
			r = rune(bare[i/2]) // each accented letter takes two bytes
		}
		_, ok := strokes(r)
		complete = complete && ok
		return r
	}, text), complete
}

// TextWidth returns the width of spelled text whose capitals have a height.
func TextWidth(text string, height float64) float64 {
	return (float64(utf8.RuneCountInString(text))*advance - (advance - 4)) * math.Round(height) / gridHeight
}

// Clip returns as much of spelled text as fits in a width. It keeps a number at
// the end, which may be all that tells two names apart.
func Clip(text string, height, width float64) string {
	fits := len(text)
	for fits > 0 && TextWidth(text[:fits], height) > width {
		_, size := utf8.DecodeLastRuneInString(text[:fits])
		fits -= size
	}
	if fits == len(text) {
		return text
	}
	digits := min(len(text)-len(strings.TrimRight(text, "0123456789")), utf8.RuneCountInString(text[:fits])/2)
	kept := []rune(text[:fits])
	return strings.TrimSpace(string(kept[:len(kept)-digits])) + text[len(text)-digits:]
}

// Text draws spelled text from its top left corner. The canvas's units must be
// pixels.
func (c *Canvas) Text(text string, at Vec, height float64, color Color) {
	height = math.Round(height)
	size := int(min(max(height, 1), MaxSprite/2))
	zoom := height / float64(size)
	pad := math.Ceil(margin*float64(size)/gridHeight) * zoom
	i := -1
	for _, r := range text {
		i++
		s := c.Sprite(Key{glyphSprite, int(r), size}, func() *image.RGBA { return glyph(r, size) })
		corner := complex(math.Round(real(at)+float64(i)*advance*height/gridHeight)-pad, math.Round(imag(at))-pad)
		c.Draw(s, corner+Scale(s.size, zoom/2), complex(real(s.size)*zoom/2, 0), color)
	}
}

// CenterText draws spelled text around a point.
func (c *Canvas) CenterText(text string, at Vec, height float64, color Color) {
	c.Text(text, at-complex(TextWidth(text, height), height)/2, height, color)
}

// glyph renders a letter whose capitals are size pixels high.
func glyph(r rune, size int) *image.RGBA {
	unit := float64(size) / gridHeight
	pad, weight := math.Ceil(margin*unit), max(1, math.Round(0.92*unit))
	// Strokes are moved onto whole pixels, which keeps small text sharp.
	snap := func(digit byte, inset float64) float64 {
		return pad + math.Round(float64(digit-'0')*(unit-inset)) + weight/2
	}
	var segments [][2]Vec
	polylines, _ := strokes(r)
	for line := range strings.FieldsSeq(polylines) {
		point := func(i int) Vec { return complex(snap(line[i], weight/8), snap(line[i+1], weight/gridHeight)) }
		for i := 2; i < len(line); i += 2 {
			segments = append(segments, [2]Vec{point(i - 2), point(i)})
		}
	}
	return pixels(int(4*unit+2*pad)+1, size+2*int(pad), func(p Vec) Color {
		distance := math.MaxFloat64
		for _, s := range segments {
			along, to := s[1]-s[0], p-s[0]
			t := (real(to)*real(along) + imag(to)*imag(along)) / max(real(along)*real(along)+imag(along)*imag(along), 1e-9)
			distance = min(distance, Len(to-Scale(along, min(max(t, 0), 1))))
		}
		return Color{1, 1, 1, 1}.Fade(weight/2 + 0.6 - distance)
	})
}
