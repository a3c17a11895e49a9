package rooms

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

type noSockets struct{}

func (noSockets) Send(proto.Peer, proto.Live)    {}
func (noSockets) Close(proto.Peer, *proto.Error) {}

func BenchmarkRoomList(b *testing.B) {
	var d directory
	rooms := make([]*room, 10_000)
	for i := range rooms {
		r := newRoom(&env{alone: true}, time.Now(), proto.NewCode(), "")
		r.hub, rooms[i] = hub.New(r.code, "test/1", noSockets{}), r
		admin, _ := r.hub.Join(hub.User{Name: "Ann"}, proto.Join{Game: "test/1", Token: r.code + r.id, Life: 1})
		term := &proto.Term{Stamp: proto.Stamp{Number: 1, Admin: admin.ID}, Seats: []proto.Peer{admin}}
		for _, msg := range []proto.Live{{Report: &proto.Report{Term: term}}, {Seating: &proto.Seating{Players: i % 7, Free: 1}}, {Public: new(true)}} {
			_ = r.hub.Handle(0, admin, msg) // The pages below show that it worked.
		}
	}
	b.Run("sweep", func(b *testing.B) {
		for b.Loop() {
			d.update(rooms)
		}
	})
	d.update(rooms)
	b.Run("page", func(b *testing.B) {
		for b.Loop() {
			if list := Page(d.all()["test/1"], 499); len(list.Rooms) != proto.RoomsPerPage {
				b.Fatalf("the last page has %d rooms", len(list.Rooms))
			}
		}
	})
}
