package peer

import (
	"context"

	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// PublicRooms returns a page, counted from 0, of a game's public rooms on the server in a link.
// Of the options it reads Secret and AccountToken. A refusal is a [*ui.Problem].
func PublicRooms[S, I any](ctx context.Context, game netcode.Game[S, I], link string, page int, opts Options) (ui.RoomList, error) {
	key, err := room.GameKey(game)
	if err != nil {
		return ui.RoomList{}, err
	}
	client, err := signalclient.Dial(ctx, signalclient.Options{Server: link, Secret: opts.Secret})
	if err != nil {
		return ui.RoomList{}, explain(err)
	}
	defer client.Close()
	if !client.Policy().Guests && opts.AccountToken != "" {
		if _, err := client.Resume(ctx, opts.AccountToken); err != nil {
			return ui.RoomList{}, explain(err)
		}
	}
	found, err := client.Rooms(ctx, key, page)
	if err != nil {
		return ui.RoomList{}, explain(err)
	}
	list := ui.RoomList{Rooms: []ui.PublicRoom{}, Pages: found.Pages}
	for _, l := range found.Rooms {
		list.Rooms = append(list.Rooms, ui.PublicRoom{
			Room: l.Code, Admin: l.Admin, Players: l.Players, Free: l.Free, Playing: l.Playing, CanJoin: l.CanJoin, CanWatch: l.CanWatch, PingMs: l.PingMs,
		})
	}
	return list, nil
}
