package netsim

// receiver is the far end of an association.
type receiver struct {
	sender *association
	back   *path
	// missing is what was sent, from the first chunk that has not come. ordered is the
	// same for the reliable channel.
	missing, ordered []*chunk
	// arrivals counts the chunks that have come, and acked those acknowledged. newest is
	// the highest number among them.
	arrivals, acked, newest int
}

func (r *receiver) expect(c *chunk) {
	if r.missing = append(r.missing, c); c.reliable {
		r.ordered = append(r.ordered, c)
	}
}

func (r *receiver) take(packet []*chunk) {
	if r.sender.closed {
		return
	}
	inOrder := len(r.missing) > 0 && r.missing[0] == packet[0] && packet[0].number > r.newest
	first := r.arrivals == r.acked
	for _, c := range packet {
		r.arrive(c)
	}
	if waiting := r.acked; inOrder && first { // Every second packet is acknowledged at once.
		r.sender.net.after(ackDelay, func() {
			if r.acked == waiting {
				r.acknowledge()
			}
		})
	} else {
		r.acknowledge()
	}
	for _, c := range packet {
		if !c.reliable {
			c.deliver() // A copy too, as the network's Duplicate promises.
		}
	}
	for len(r.ordered) > 0 && r.ordered[0].arrival > 0 {
		next := r.ordered[0]
		if r.ordered = r.ordered[1:]; next.deliver != nil {
			next.deliver()
		}
	}
}

func (r *receiver) arrive(c *chunk) {
	if c.arrival == 0 {
		r.arrivals++
		c.arrival, r.newest = r.arrivals, max(r.newest, c.number)
	}
	for len(r.missing) > 0 && r.missing[0].arrival > 0 {
		r.missing = r.missing[1:]
	}
}

func (r *receiver) skipThrough(number int) {
	for len(r.missing) > 0 && r.missing[0].number <= number {
		r.arrive(r.missing[0])
	}
	r.acknowledge()
}

func (r *receiver) acknowledge() {
	arrivals := r.arrivals
	r.acked = arrivals
	r.sender.net.datagram(r.back, controlBytes, func() { r.sender.acknowledge(arrivals) })
}
