package paint

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/vector"

	"github.com/hindsight-netplay/hindsight/engine/internal/art"
)

const (
	atlasWidth, atlasHeight = 2048, 1024
	// MaxSprite is the longest side that a sprite may have.
	MaxSprite = 256

	// The atlas starts with a white square, whose middle is the texel solid.
	solidSide = 4
	solid     = complex(solidSide/2, solidSide/2)
)

// Key names a sprite. Negative kinds are this package's own.
type Key struct{ Kind, Variant, Size int }

const (
	glowSprite = -1 - iota
	glyphSprite
)

// Sprite is a place in the atlas. It is valid until another sprite is asked for.
type Sprite struct{ corner, size Vec }

// atlas packs sprites in rows, as they are first needed. So each is rendered at
// the size that this screen shows it, and none that is never shown.
type atlas struct {
	texture *ebiten.Image
	sprites map[Key]Sprite
	// next is where the next sprite goes, and bottom where the next row does.
	next   image.Point
	bottom int
}

func (a *atlas) image() *ebiten.Image {
	if a.texture == nil {
		a.texture = ebiten.NewImageWithOptions(image.Rect(0, 0, atlasWidth, atlasHeight), &ebiten.NewImageOptions{Unmanaged: true})
		a.reset()
	}
	return a.texture
}

func (a *atlas) reset() {
	a.sprites, a.next, a.bottom = map[Key]Sprite{}, image.Pt(solidSide, 0), solidSide
	white := Shade(solidSide, func(Vec) Color { return Color{1, 1, 1, 1} })
	a.write(white.Rect, white)
}

func (a *atlas) write(to image.Rectangle, pixels *image.RGBA) {
	a.texture.SubImage(to).(*ebiten.Image).WritePixels(pixels.Pix)
}

// Sprite returns the sprite with a key, and calls render if it has none yet.
func (c *Canvas) Sprite(key Key, render func() *image.RGBA) Sprite {
	a := &c.atlas
	if s, ok := a.sprites[key]; ok {
		return s
	}
	a.image()
	// A clear border keeps the filter from reading the neighbours.
	pixels := render()
	size := pixels.Rect.Size()
	framed := image.NewRGBA(image.Rect(0, 0, size.X+2, size.Y+2))
	draw.Draw(framed, pixels.Rect.Add(image.Pt(1, 1)), pixels, image.Point{}, draw.Src)

	if a.next.X+framed.Rect.Dx() > atlasWidth {
		a.next = image.Pt(0, a.bottom)
	}
	if a.next.Y+framed.Rect.Dy() > atlasHeight {
		c.Flush()
		a.reset()
	}
	place := framed.Rect.Add(a.next)
	a.write(place, framed)
	a.next.X, a.bottom = place.Max.X, max(a.bottom, place.Max.Y)
	a.sprites[key] = Sprite{complex(float64(place.Min.X+1), float64(place.Min.Y+1)), complex(float64(size.X), float64(size.Y))}
	return a.sprites[key]
}

// Shade renders a square by asking for the colour of each point from -1-1i to 1+1i.
func Shade(side int, at func(Vec) Color) *image.RGBA {
	half := float64(side) / 2
	return pixels(side, side, func(p Vec) Color { return at(Scale(p, 1/half) - (1 + 1i)) })
}

// pixels renders an image by asking for the colour at the middle of each pixel.
func pixels(width, height int, at func(Vec) Color) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	level := func(v float32) uint8 { return uint8(min(max(v, 0), 1)*255 + 0.5) }
	for y := range height {
		for x := range width {
			c := at(complex(float64(x)+0.5, float64(y)+0.5))
			img.SetRGBA(x, y, color.RGBA{level(c.R), level(c.G), level(c.B), level(c.A)})
		}
	}
	return img
}

// Rasterize renders a drawing on a square that reaches to [art.Extent].
func Rasterize(side int, drawing art.Drawing) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	pixel := func(v float64) float32 { return float32((v/art.Extent + 1) * float64(side) / 2) }
	var r vector.Rasterizer
	for _, polygon := range drawing {
		r.Reset(side, side)
		r.MoveTo(pixel(polygon.Points[0].X), pixel(polygon.Points[0].Y))
		for _, p := range polygon.Points[1:] {
			r.LineTo(pixel(p.X), pixel(p.Y))
		}
		r.ClosePath()
		r.Draw(img, img.Rect, image.NewUniform(polygon.Color), image.Point{})
	}
	return img
}

func glow() *image.RGBA {
	return Shade(64, func(p Vec) Color {
		k := max(1-Len(p), 0)
		return Color{1, 1, 1, 1}.Fade(k * k * (1.6 - 0.6*k))
	})
}
