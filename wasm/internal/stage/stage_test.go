package stage

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

type stillLife struct{}

func (stillLife) Scene(draw func(*ui.Scene[int32])) bool {
	draw(&ui.Scene[int32]{Seat: -1})
	return true
}

func TestPanicInDrawIsReportedOnceAndDrawingGoesOn(t *testing.T) {
	draws := 0
	s := newStage(Config[int32, bool]{Draw: func(*ebiten.Image, *ui.Scene[int32]) {
		draws++
		panic("no such sprite")
	}}, 60, newRecordingSpeaker)
	s.Source = stillLife{}
	screen := ebiten.NewImage(1, 1)
	s.Paint(screen)
	s.Paint(screen)
	if told := s.Trouble.Texts; draws != 2 || len(told) != 1 || !strings.Contains(<-told, "no such sprite") {
		t.Errorf("after %d draws the player was not told once", draws)
	}
}

func TestFrameWithAPressIsPaintedOnceAndInUpdate(t *testing.T) {
	draws := 0
	s := newStage(Config[int32, bool]{Draw: func(*ebiten.Image, *ui.Scene[int32]) { draws++ }}, 60, newRecordingSpeaker)
	s.Source = stillLife{}
	screen := ebiten.NewImage(1, 1)
	s.update(noEdge)
	s.Paint(screen)
	s.update(pressEdge)
	if inUpdate := draws - 1; !s.Paint(screen) || inUpdate != 1 || draws != 2 {
		t.Errorf("it drew %d times, and %d of them in Update", draws, inUpdate)
	}
}

func TestScreenFollowsTheDisplayWithinReason(t *testing.T) {
	for _, c := range []struct {
		width, height int
		density       float64
		wantW, wantH  int
	}{
		{800, 600, 1, 800, 600},
		{360, 640, 3, 720, 1280},
		{2560, 1440, 2, 2560, 1440},
		{0, 0, 1, 1, 1},
	} {
		if w, h := screenSize(c.width, c.height, c.density); w != c.wantW || h != c.wantH {
			t.Errorf("%+v gave %d by %d", c, w, h)
		}
	}
}
