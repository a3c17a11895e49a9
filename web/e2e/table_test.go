package e2e

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// spot returns where a fraction of the table's width and height is on screen.
func (t *tab) spot(x, y float64) point {
	t.tb.Helper()
	return read[point](t.page, fmt.Sprintf(
		`((box) => ({X: box.x + %g * box.width, Y: box.y + %g * box.height}))(document.querySelector("#table").getBoundingClientRect())`, x, y))
}

// arena returns the face-up pieces as the page draws them, in the table's units.
func (t *tab) arena() (pieces []netcode.Piece) {
	t.tb.Helper()
	table := engine.Game().Lobby.Table
	for _, drawn := range read[[]struct {
		Label string
		X, Y  float64
	}](t.page, `[...document.querySelectorAll(".piece")].sort((a, b) => a.style.zIndex - b.style.zIndex)
		.map((e) => ({Label: e.title, X: parseFloat(e.style.left), Y: parseFloat(e.style.top)}))`) {
		if kind := slices.IndexFunc(table.Kinds, func(k netcode.PieceKind) bool { return k.Label == drawn.Label }); kind >= 0 {
			x, y := math.Round(drawn.X*float64(table.Width)/100), math.Round(drawn.Y*float64(table.Height)/100)
			pieces = append(pieces, netcode.Piece{Kind: kind, X: int(x), Y: int(y)})
		}
	}
	return pieces
}

func TestTwoPagesShareTheTable(t *testing.T) {
	mouse, finger, _ := meet(t, serve(t).url)
	mouse.resize(screen{width: 800, height: 600})
	finger.resize(phone)
	same := func() {
		t.Helper()
		for _, p := range []*tab{mouse, finger} {
			p.await(`!document.querySelector(".piece.held")`)
		}
		testenv.Eventually(t, "the same table on both pages", func() bool { return slices.Equal(mouse.arena(), finger.arena()) })
	}
	finger.run(`document.querySelector("#table").scrollIntoView({block: "center"})`)
	layout := mouse.arena()

	t.Log("both drag one piece; the admin's grab is the first to reach the admin")
	finger.run(`document.querySelector("#lag").max = 1200`) // the presses must land within half of it
	finger.worsen(1200, 0)
	mouse.until("s.peers[0].rttMs > 300")
	well := control("Gravity well")
	fromMouse, fromFinger := mouse.locate("a well", well), finger.locate("a well", well)
	toMouse, toFinger := mouse.spot(0.06, 0.1), finger.spot(0.94, 0.1)
	grabbed := make(chan struct{})
	go func() {
		defer close(grabbed)
		_ = finger.try("Input.dispatchTouchEvent", object{"type": "touchStart", "touchPoints": []object{{"x": fromFinger.X, "y": fromFinger.Y}}}, nil)
	}()
	mouse.mouse("mousePressed", fromMouse)
	<-grabbed
	finger.touch("touchMove", toFinger)
	mouse.mouse("mouseMoved", toMouse)
	winner := mouse.text("#account-label")
	finger.await(`document.querySelector("#table-hint.warning").innerText.includes(` + quoted(winner) + `)`)
	finger.await(`document.querySelector(".piece.held .tag").innerText === ` + quoted(winner) + ` && document.querySelector(".pointer")`)
	finger.touch("touchEnd")
	mouse.mouse("mouseReleased", toMouse)
	same()
	if top := mouse.arena()[len(layout)-1]; top.X > 120 || top.Y > 120 {
		t.Errorf("the piece ended at %v, not where its winner put it", top)
	}
	finger.worsen(0, 0)

	t.Log("a finger draws from the deck")
	finger.touch("touchStart", finger.locate("the deck", control("Face-down surprise")))
	finger.touch("touchMove", finger.spot(0.94, 0.1))
	finger.touch("touchEnd")
	testenv.Eventually(t, "the piece to be revealed", func() bool { return len(mouse.arena()) == len(layout)+1 })
	same()

	t.Log("the keyboard moves a piece")
	before := mouse.arena()
	mouse.run(control("Repair kit") + ".focus()")
	mouse.press("Enter", "ArrowDown", "ArrowDown", "Enter")
	same()
	if moved := finger.arena()[len(before)-1]; slices.Contains(before, moved) {
		t.Errorf("%v has not moved", moved)
	}

	t.Log("a piece left on the star is moved off it, with the reason")
	mouse.mouse("mousePressed", mouse.locate("a battery", control("Battery")))
	mouse.mouse("mouseMoved", mouse.spot(0.5, 0.5))
	mouse.mouse("mouseReleased", mouse.spot(0.5, 0.5))
	mouse.await(`document.querySelector("#table-hint").innerText.includes("the star")`)
	same()

	arranged := finger.arena()
	mouse.resize(small)
	finger.resize(small)
	startMatch(mouse.page, finger.page)
	if played := mouse.saveReplay().setup.Pieces; !slices.Equal(played, arranged) {
		t.Errorf("the table showed %v, and the match has %v", arranged, played)
	}
}
