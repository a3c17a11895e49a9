package e2e

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestStrangerFindsAPublicRoom(t *testing.T) {
	t.Parallel()
	s := serve(t)
	const name = "<i>Ann</i>"
	admin := open(t, s.url+"?name="+name)
	admin.createRoom()
	body := `<script src="` + s.url + `embed.js"></script><hindsight-game id="game"></hindsight-game>`
	site := open(t, hostPage(t, &body))
	if list := read[ui.RoomList](site.page, "game.publicRooms()"); len(list.Rooms) > 0 {
		t.Fatalf("a private room is listed: %+v", list)
	}

	stranger := open(t, s.url)
	admin.click("Public room")
	stranger.awaitText("7 seats free")
	stranger.await(`/about \d+0 ms/.test(document.body.innerText)`)
	for _, size := range []screen{desktop, landscape, phone} {
		stranger.resize(size)
		stranger.audit("public-rooms")
	}
	stranger.resize(small)
	stranger.click("Join " + name)
	settle(2, admin.page, stranger.page)
	stranger.awaitText("public")

	startMatch(admin.page, stranger.page)
	site.await("(await game.publicRooms()).rooms[0].playing")
	list := read[ui.RoomList](site.page, "game.publicRooms()")
	want := ui.PublicRoom{Room: list.Rooms[0].Room, Admin: name, Players: 2, Free: 6, Playing: true, CanWatch: true, PingMs: max(list.Rooms[0].PingMs, 10)}
	if list.Pages != 1 || list.Rooms[0] != want || want.Room == admin.status().Room {
		t.Errorf("the element reads %+v, and the invite is %s", list, admin.status().Room)
	}
	open(t, s.url+"#"+want.Room).awaitText("You are watching")
}
