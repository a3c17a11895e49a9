package netsim

import (
	"container/heap"
	"time"
)

// clock runs scheduled functions in order of virtual time.
type clock struct {
	now    time.Duration
	events events
	count  uint64
}

type event struct {
	at    time.Duration
	order uint64
	run   func()
}

type events []event

func (e events) Len() int      { return len(e) }
func (e events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e events) Less(i, j int) bool {
	return e[i].at < e[j].at || e[i].at == e[j].at && e[i].order < e[j].order
}

// Push and Pop only satisfy heap.Interface. Using Fix instead saves boxing each event.
func (e events) Push(any) {}
func (e events) Pop() any { return nil }

func (c *clock) after(d time.Duration, run func()) {
	c.count++
	c.events = append(c.events, event{c.now + max(d, 0), c.count, run})
	heap.Fix(&c.events, len(c.events)-1)
}

// advance runs everything that is due within d.
func (c *clock) advance(d time.Duration) {
	end := c.now + d
	for len(c.events) > 0 && c.events[0].at <= end {
		next, last := c.events[0], len(c.events)-1
		c.events[0], c.events = c.events[last], c.events[:last]
		if last > 0 {
			heap.Fix(&c.events, 0)
		}
		c.now = next.at
		next.run()
	}
	c.now = end
}
