package signal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/gateway"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

// openLobby makes p the admin of a lobby, with so many free seats.
func (p *player) openLobby(free int, public bool) *player {
	p.t.Helper()
	p.Send(proto.Live{Report: &proto.Report{Term: &proto.Term{Stamp: proto.Stamp{Number: 1, Admin: p.peer.ID}, Seats: []proto.Peer{p.peer}}}})
	p.Send(proto.Live{Seating: &proto.Seating{Players: 4 - free, Free: free}})
	p.Send(proto.Live{Public: &public})
	p.sync()
	return p
}

func (s *site) listed(page int) *proto.RoomList {
	s.t.Helper()
	s.rooms.Sweep(time.Now())
	p := s.dial("")
	defer p.Close()
	return must(p.Rooms(s.t.Context(), "test/1", page))(s.t)
}

// roomOf returns the own code of the room that a code leads to.
func (s *site) roomOf(code string) string { return must(s.service.Resolve(code))(s.t) }

func TestListHasThePublicRoomsOfOneGame(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	private := s.enter("").openLobby(3, false)
	guest := s.enter(private.code)
	guest.Send(proto.Live{Public: new(true)})
	guest.sync()
	other := s.guest("")
	other.join.Game = "other/1"
	other.enter().openLobby(3, true)
	locked, playing, open := s.enter("").openLobby(1, true), s.enter("").openLobby(2, true), s.enter("").openLobby(3, true)
	locked.Send(proto.Live{Lock: new(true)})
	locked.sync()
	playing.startMatch()

	var got []string
	for _, l := range s.listed(0).Rooms {
		got = append(got, fmt.Sprint(s.roomOf(l.Code), " ", l.Players, l.Free, l.Playing, l.CanJoin, l.CanWatch))
	}
	want := []string{open.code + " 1 3 false true true", playing.code + " 2 2 true false true", locked.code + " 3 1 false false false"}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the list is %q, want %q", got, want)
	}

	testenv.Check(t, s.Close())
	s = start(t, config)
	open = s.again(open).enter()
	open.awaitRoom(func(r *proto.Room) bool { return r.Public })
	if rooms := s.listed(0).Rooms; len(rooms) > 0 {
		t.Errorf("with no admin online, the list has %v", rooms)
	}
}

func TestRoomMadePrivateLeavesTheListAtOnce(t *testing.T) {
	s := start(t, Config{})
	p := s.enter("").openLobby(1, true)
	before := s.listed(0).Rooms
	p.Send(proto.Live{Public: new(false)})
	p.sync()
	if after := must(p.Rooms(t.Context(), "test/1", 0))(t).Rooms; len(before) != 1 || len(after) != 0 {
		t.Errorf("the list was %v, and is %v", before, after)
	}
}

func TestListIsPagedAndLimited(t *testing.T) {
	s := start(t, Config{})
	for range proto.RoomsPerPage + 1 {
		s.enter("").openLobby(1, true)
	}
	for page, want := range map[int]int{-1: 0, 0: proto.RoomsPerPage, 1: 1, 2: 0} {
		if list := s.listed(page); len(list.Rooms) != want || list.Pages != 2 {
			t.Errorf("page %d of %d has %d rooms", page, list.Pages, len(list.Rooms))
		}
	}
	p := s.dial("")
	var err error
	for n := 0; n < 2*gateway.ListBurst && err == nil; n++ {
		_, err = p.Rooms(t.Context(), "test/1", 0)
	}
	wantRefusal(t, err, refuse.ErrListRate)
}

func TestHostMayWithholdTheList(t *testing.T) {
	s := start(t, Config{NoRoomList: true})
	p := s.enter("").openLobby(1, true)
	wantRefusal(t, refusal(p.Rooms(t.Context(), "test/1", 0)), refuse.ErrNoRoomList)
	if s.enter(p.code).awaitRoom(func(*proto.Room) bool { return true }).Public {
		t.Error("the room would be listed once the host allows that")
	}

	s = start(t, Config{NoGuests: true})
	wantRefusal(t, refusal(s.dial("").Rooms(t.Context(), "test/1", 0)), refuse.ErrNoGuests)
	must(s.account(s.register("Ann").Token, "").Rooms(t.Context(), "test/1", 0))(t)
}

func TestQuickMatchFillsTheSeatsThatAGameNeeds(t *testing.T) {
	s := start(t, Config{})
	quick := func() *player {
		p := s.guest("")
		p.join.Quick, p.join.Needs = true, 3
		return p.enter()
	}
	sizes := map[string]int{quick().openLobby(0, false).code: 1} // Computers have filled it.
	for range 6 {
		sizes[quick().code]++
	}
	if got := fmt.Sprint(slices.Sorted(maps.Values(sizes))); got != "[1 3 3]" {
		t.Errorf("the rooms got %v", sizes)
	}
}

func TestQuickMatchDropsStrangersIntoMatchesWithASeatForThem(t *testing.T) {
	s := start(t, Config{})
	quick := func() *player {
		p := s.guest("")
		p.join.Quick, p.join.Needs = true, 1
		return p.enter()
	}
	run := func(admin *player, free int, public, dropIn, locked bool) string {
		admin.openLobby(free, public).startMatch()
		admin.Send(proto.Live{Seating: &proto.Seating{Players: 4 - free, Free: free, DropIn: dropIn}})
		admin.Send(proto.Live{Lock: &locked})
		admin.sync()
		return admin.code
	}
	names := map[string]string{
		run(quick(), 1, false, true, false):     "quick",
		run(s.enter(""), 2, true, true, false):  "public",
		run(s.enter(""), 3, false, true, false): "private",
		run(s.enter(""), 3, true, true, true):   "locked",
		run(s.enter(""), 0, true, true, false):  "full",
		run(s.enter(""), 3, true, false, false): "without drop-in",
	}
	for _, l := range s.listed(0).Rooms {
		if l.CanJoin != (names[s.roomOf(l.Code)] == "public") {
			t.Errorf("the %s room is listed as %+v", names[s.roomOf(l.Code)], l)
		}
	}
	var got []string
	for range 4 {
		got = append(got, cmp.Or(names[s.roomOf(quick().code)], "new"))
	}
	if fmt.Sprint(got) != "[quick public public new]" {
		t.Errorf("the strangers were sent to %v", got)
	}
}
