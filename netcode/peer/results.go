package peer

import (
	"context"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
)

// SendResults delivers what is in [Options.Results] to the server in a link, without joining a room.
// It returns how many it has delivered. Of the other options it reads Secret and AccountToken.
// A refusal is a [*ui.Problem].
func SendResults(ctx context.Context, link string, opts Options) (delivered int, err error) {
	courier := report.NewCourier(opts.Results)
	all := courier.Undelivered()
	if all == 0 {
		return 0, nil
	}
	client, err := signalclient.Dial(ctx, signalclient.Options{Server: link, Secret: opts.Secret})
	if err != nil {
		return 0, explain(err)
	}
	defer client.Close()
	if client.Policy().Guests {
		opts.AccountToken = "" // A report says itself whose it is, and the login may have expired.
	}
	err = (&door{opts: opts}).identify(ctx, client)
	for began := time.Now(); err == nil && courier.Undelivered() > 0; {
		courier.Deliver(time.Since(began), func(msg proto.Live) { client.Send(msg) })
		select {
		case msg, open := <-client.Receive():
			if !open {
				err = client.Err()
			} else if msg.Receipt != nil {
				courier.Receive(msg.Receipt)
			}
		case <-time.After(time.Second):
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return all - courier.Undelivered(), explain(err)
}
