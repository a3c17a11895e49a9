package view

import (
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight-netplay/hindsight/netcode"

	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// lossFrames is how long the news of a lost ship stays up.
const lossFrames = 4 * rules.Second

// label is a player's name, and how the font spells it.
type label struct{ name, text string }

// say returns a text in the player's language, if the font has its letters.
func (v *View) say(text string) string {
	if v.said[text] == "" {
		if v.said == nil {
			v.said = map[string]string{}
		}
		if v.said[text] = text; v.Translate != nil {
			if spelled, ok := paint.Spell(v.Translate(text)); ok {
				v.said[text] = spelled
			}
		}
	}
	return v.said[text]
}

func (v *View) readNames(names []string) {
	for seat := range v.labels {
		name := ""
		if seat < len(names) {
			name = names[seat]
		}
		if l := &v.labels[seat]; l.name != name || l.text == "" {
			text, ok := paint.Spell(name)
			if !ok || text == "" {
				text = v.say("PLAYER") + " " + strconv.Itoa(seat+1)
			}
			*l = label{name, text}
		}
	}
}

// small returns the height of the smallest text.
func (l *layout) small() float64 { return max(6.5*l.unit, 7) }

// drawTags names each ship, so that colour is never the only clue.
func (v *View) drawTags(scene *ui.Scene[rules.State]) {
	c, l := &v.canvas, &v.layout
	for seat := range scene.State.Players {
		p := &scene.State.Players[seat]
		if p.Ship.Hull <= 0 {
			continue
		}
		at := l.pixel(v.motion.ships[seat].pos)
		below := complex(0, (number(p.Ship.Class.Spec().Radius)+gaugeGap)*l.scale())
		if scene.Local.Has(seat) {
			if p.Ship.Grace > rules.Second/4 {
				c.CenterText(v.address(scene, seat), at+below+complex(0, 12*l.unit), 11*l.unit, white)
			}
			continue
		}
		half := complex(12*l.unit, 0)
		v.bar(at+below-half, 2*real(half), 2*l.unit, hullLevel(&p.Ship), seatColor(seat))
		name := paint.Clip(v.labels[seat].text, l.small(), 125*l.scale())
		half = complex(paint.TextWidth(name, l.small()), l.small()) / 2
		c.CenterText(name, l.keepInside(at+below+complex(0, 5*l.unit+imag(half)), half), l.small(), seatColor(seat).Mix(white, 0.3).Fade(0.7))
	}
}

// address returns what to call a player at this machine.
func (v *View) address(scene *ui.Scene[rules.State], seat int) string {
	if scene.Local.Count() > 1 {
		return v.labels[seat].text
	}
	return v.say("YOU")
}

func (v *View) bar(at paint.Vec, width, height, level float64, color paint.Color) {
	height = math.Round(height)
	v.canvas.Rect(at, at+complex(width, height), slate.Fade(0.22))
	v.canvas.Rect(at, at+complex(width*level, height), color)
}

func (v *View) drawHUD(scene *ui.Scene[rules.State]) {
	v.drawClock(scene.State)
	for seat := range seats(scene.State) {
		v.drawCard(&scene.State.Players[seat], seat, scene.Local.Has(seat))
	}
	v.drawLosses()
	v.drawBanner(scene)
}

// drawClock shows the time left until sudden death.
func (v *View) drawClock(s *rules.State) {
	u := v.layout.unit
	seconds := (max(s.NovaAt-max(s.Frame, rules.Countdown), 0) + rules.Second - 1) / rules.Second
	title, clock, color := v.say("NOVA IN"), fmt.Sprintf("%d:%02d", seconds/60, seconds%60), white
	if seconds <= 10 {
		color = ember.Mix(gold, 0.3)
	}
	if s.SuddenDeath() {
		title, clock = v.say("ESCAPE"), v.say("NOVA")
	}
	v.canvas.Text(title, paint.Scale(gap+2+(gap+3)*1i, u), v.layout.small(), slate)
	v.canvas.Text(clock, paint.Scale(gap+2+(gap+15)*1i, u), 13*u, color)
}

// drawCard shows a player's name, hull, energy and ships in reserve.
func (v *View) drawCard(p *rules.Player, seat int, own bool) {
	c, u := &v.canvas, v.layout.unit
	at, width := v.layout.card(seat), v.layout.cardWidth-gap*u
	color, ink, ground := seatColor(seat), white.Fade(0.92), slate.Fade(0.09)
	if own {
		ground = color.Fade(0.24)
	}
	if p.Beaten() || p.Away > 0 {
		color, ink = color.Fade(0.35), slate.Fade(0.6)
	}
	c.Rect(at, at+complex(width, cardHeight*u), ground)
	c.Rect(at, at+complex(2*u, cardHeight*u), color)

	at, width = at+complex(6*u, 0), width-10*u
	row := func(y float64) paint.Vec { return at + complex(0, y*u) }
	height := v.layout.small()
	if width > 110*u {
		height = 8 * u
	}
	c.Text(paint.Clip(v.labels[seat].text, height, width), row(5), height, ink)
	switch {
	case p.Beaten():
		c.Text(v.say("OUT"), row(19), v.layout.small(), ink)
	case p.Away > 0:
		c.Text(v.say("AWAY"), row(19), v.layout.small(), ink)
	default:
		// The bars keep their length as the reserves go.
		pitch := min(13*u, width/6)
		first := int(p.Lost)
		if p.Ship.Hull > 0 {
			first++
		}
		size := min(int(p.Size), rules.MaxFleet)
		bars := width - pitch*float64(max(size-1, 0))
		for i := first; i < size; i++ {
			v.hull(p.Fleet[i], seat, row(22)+complex(bars+pitch*(float64(i-first)+0.7), 0), pitch*0.38, -math.Pi/2, white)
		}
		v.bar(row(17), bars, 5*u, hullLevel(&p.Ship), hullColor(&p.Ship, color))
		v.bar(row(24), bars, 2*u, energyLevel(&p.Ship), gold.Fade(0.85))
	}
}

// drawLosses says who has just beaten whom.
func (v *View) drawLosses() {
	u, height := v.layout.unit, max(7.5*v.layout.unit, 7)
	for i, l := range v.effects.losses {
		at := corner(v.layout.arena.Min) + complex(9*u, 9*u+float64(i)*height*1.8)
		strength := (lossFrames - (v.motion.now - l.at)) / 30
		say := func(text string, color paint.Color) {
			text = paint.Clip(text, height, 110*u)
			v.canvas.Text(text, at, height, color.Fade(strength))
			at += complex(paint.TextWidth(text, height)+height, 0)
		}
		if l.by >= 0 && l.by < len(v.labels) {
			say(v.labels[l.by].text, seatColor(l.by))
			say(v.say("DOWNED"), slate)
			say(v.labels[l.seat].text, seatColor(l.seat))
		} else {
			say(v.labels[l.seat].text, seatColor(l.seat))
			say(v.say("LOST A SHIP"), slate)
		}
	}
}

// drawBanner shows the one thing that the player most needs to know, if any.
func (v *View) drawBanner(scene *ui.Scene[rules.State]) {
	s := scene.State
	frame := float64(s.Frame) - 1 + scene.Blend
	switch sinceStart, sinceNova := frame-rules.Countdown, frame-float64(s.NovaAt); {
	case s.Outro > 0:
		v.drawVerdict(scene)
	case sinceStart < 0:
		seconds, part := math.Modf(min(-sinceStart/rules.Second, 2.999))
		star := v.layout.pixel(point(rules.Star()))
		radius := (rules.StarRadius + rules.CoronaDepth/2) * v.layout.scale()
		v.canvas.Arc(star, radius, 3*v.layout.unit, -math.Pi/2, -2*math.Pi*part, white.Fade(0.9))
		v.canvas.CenterText(strconv.Itoa(int(seconds)+1), star, 50*v.layout.scale(), night)
	case sinceStart < 40:
		v.banner(v.say("ENGAGE"), "", white, (40-sinceStart)/20)
	case sinceNova >= 0 && sinceNova < 150:
		v.banner(v.say("SUDDEN DEATH"), v.say("LAST SHIPS. OUTRUN THE STAR"), ember.Mix(gold, 0.4), (150-sinceNova)/30)
	case scene.Local.Count() == 1 && scene.Seat >= 0 && scene.Seat < len(s.Players) && s.Players[scene.Seat].Ship.Hull <= 0:
		text := v.say("NEXT SHIP INBOUND")
		if s.Players[scene.Seat].Beaten() {
			text = v.say("YOUR FLEET IS LOST")
		}
		arena := v.layout.arena
		v.canvas.CenterText(text, complex(float64(v.layout.size.X)/2, float64(arena.Max.Y)-22*v.layout.unit), 11*v.layout.unit, white.Fade(0.85))
	}
}

func (v *View) drawVerdict(scene *ui.Scene[rules.State]) {
	title, detail, color := v.say("DRAW"), v.say("NO FLEET IS LEFT"), white
	for seat := range v.labels {
		if scene.State.Winners.Has(seat) {
			title, detail, color = v.labels[seat].text, v.say("HAS THE LAST FLEET"), seatColor(seat)
			if scene.Local == netcode.SeatsOf(seat) {
				title, detail = v.say("VICTORY"), v.say("YOU HAVE THE LAST FLEET")
			}
		}
	}
	v.banner(title, detail, color, float64(scene.State.Outro)/20)
}

// banner puts large words above the star, as large as the arena has room for.
func (v *View) banner(title, detail string, color paint.Color, strength float64) {
	c, u, arena := &v.canvas, v.layout.unit, v.layout.arena
	height := min(30*u, 0.85*float64(arena.Dx())/paint.TextWidth(title, 60)*60)
	at := complex(float64(v.layout.size.X)/2, float64(arena.Min.Y)+0.27*float64(arena.Dy()))
	c.CenterText(title, at+complex(0, 2*u), height, night.Fade(0.6).Fade(strength))
	c.CenterText(title, at, height, color.Fade(strength))
	c.CenterText(detail, at+complex(0, height/2+14*u), 9*u, white.Fade(0.85).Fade(strength))
}
