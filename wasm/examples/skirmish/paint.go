package main

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const (
	width, height = 480, 680
	// These are the measures of basicfont's letters.
	letterWidth, letterHeight = 7, 13
)

var (
	night, slate = color.RGBA{0x14, 0x18, 0x21, 0xFF}, color.RGBA{0x2B, 0x33, 0x45, 0xFF}
	stone, moss  = color.RGBA{0x38, 0x42, 0x58, 0xFF}, color.RGBA{0x3F, 0x5E, 0x4C, 0xFF}
	chalk, dust  = color.RGBA{0xF0, 0xEC, 0xE2, 0xFF}, color.RGBA{0xA5, 0xAE, 0xC2, 0xFF}
	gold, amber  = color.RGBA{0xF2, 0xC1, 0x4E, 0xFF}, color.RGBA{0x9A, 0x5B, 0x13, 0xFF}
)

func fill(screen *ebiten.Image, r image.Rectangle, c color.Color) {
	screen.SubImage(r).(*ebiten.Image).Fill(c) //nolint:forcetypeassert // It always is.
}

// lines has a picture of each text that has been written.
var lines = map[string]*ebiten.Image{}

// write centres a line of text on a point.
func write(screen *ebiten.Image, text string, at image.Point, scale int, c color.Color) {
	if lines[text] == nil {
		face, picture := basicfont.Face7x13, image.NewAlpha(image.Rect(0, 0, letterWidth*len([]rune(text))+1, letterHeight))
		(&font.Drawer{Dst: picture, Src: image.Opaque, Face: face, Dot: fixed.P(0, face.Ascent)}).DrawString(text)
		lines[text] = ebiten.NewImageFromImage(picture)
	}
	var op ebiten.DrawImageOptions
	op.GeoM.Translate(-float64(lines[text].Bounds().Dx()/2), -letterHeight/2)
	op.GeoM.Scale(float64(scale), float64(scale))
	op.GeoM.Translate(float64(at.X), float64(at.Y))
	op.ColorScale.ScaleWithColor(c)
	screen.DrawImage(lines[text], &op)
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// row returns the place of a wide button.
func row(top int) image.Rectangle { return image.Rect(60, top, width-60, top+56) }

func halves(r image.Rectangle) (left, right image.Rectangle) {
	left, right = r, r
	left.Max.X, right.Min.X = middle(r).X-5, middle(r).X+5
	return left, right
}

func label(screen *ebiten.Image, r image.Rectangle, text string, ground color.RGBA) {
	fill(screen, r, ground)
	write(screen, text, middle(r), 2, chalk)
}

// button draws one on a screen of the game's own, and reports whether it has just been pressed.
func button(screen *ebiten.Image, r image.Rectangle, text string, ground color.RGBA) bool {
	label(screen, r, text, ground)
	for _, finger := range inpututil.AppendJustPressedTouchIDs(nil) {
		if image.Pt(ebiten.TouchPosition(finger)).In(r) {
			return true
		}
	}
	return inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && image.Pt(ebiten.CursorPosition()).In(r)
}

// figures has a picture of each kind, in rows of eight dots.
var figures = [kinds][8]byte{
	guard: {0xFF, 0xFF, 0xE7, 0xC3, 0xE7, 0x7E, 0x3C, 0x18},
	rider: {0x14, 0x3E, 0x6F, 0xFF, 0xCF, 0x1F, 0x3F, 0x7F},
	tower: {0xDB, 0xFF, 0x7E, 0x7E, 0x7E, 0x66, 0x66, 0xE7},
	witch: {0x0C, 0x18, 0x18, 0x3C, 0x3C, 0x7E, 0xFF, 0xFF},
}

func drawFigure(screen *ebiten.Image, k kind, at image.Point, dot int, c color.Color) {
	for y, bits := range figures[k] {
		for x := range 8 {
			if bits<<x&0x80 != 0 {
				fill(screen, image.Rect(0, 0, dot, dot).Add(at).Add(image.Pt(x-4, y-4).Mul(dot)), c)
			}
		}
	}
}
