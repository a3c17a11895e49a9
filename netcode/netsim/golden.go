package netsim

import (
	"encoding/json"
	"fmt"
	"hash"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// newDigest, if set, gives each world a hash of all that its members send and show.
var newDigest func(game string, seed uint64) hash.Hash64

func (c *client) digest(what string, value any, data []byte) {
	if h := c.world.digest; h != nil {
		text, _ := json.Marshal(value)
		_, _ = fmt.Fprintf(h, "%d %d %s %s %x\n", c.world.now, c.machine, what, text, data)
	}
}

func (c *client) digestLive(msg proto.Live) {
	switch {
	case msg.Relay != nil:
		c.digest("relay", msg.Relay.Peer, msg.Relay.Data)
	case msg.Snapshot != nil:
		c.digest("snapshot", msg.Snapshot.Share, msg.Snapshot.Data)
	default:
		c.digest("live", msg, nil)
	}
}

func (c *client) digestScreen() {
	if c.world.digest != nil {
		c.digest("screen", []any{c.Status(), c.View(), c.Links()}, nil)
	}
}
