package proto

import (
	"bytes"
	"testing"
	"time"
)

// upload sends a snapshot through an uplink, and returns its chunks, the time taken and the
// longest that a chunk waited in the uplink's queue in the second half.
func upload(u *Uploader, data []byte, bytesPerSecond int) (chunks []*Chunk, took, queue time.Duration) {
	const rtt = 100 * time.Millisecond
	var acks []time.Duration
	var free time.Duration
	for u.Add(&Snapshot{Data: data}); ; took, acks = acks[0], acks[1:] {
		u.Ack(took)
		for c := u.Next(took); c != nil; c = u.Next(took) {
			if c.Offset > c.Total/2 {
				queue = max(queue, free-took)
			}
			free = max(free, took) + time.Duration(len(c.Data))*time.Second/time.Duration(bytesPerSecond)
			chunks, acks = append(chunks, c), append(acks, free+rtt)
		}
		if len(acks) == 0 {
			return chunks, took, queue
		}
	}
}

func TestUploadLeavesASlowUplinkLittleQueue(t *testing.T) {
	data := bytes.Repeat([]byte("snapshot"), 1<<17)
	chunks, took, queue := upload(new(Uploader), data, 62_500)
	if took > 20*time.Second || queue > 80*time.Millisecond {
		t.Errorf("it took %v of virtual time, with a queue of up to %v", took, queue)
	}
	var assembler Assembler
	for i, c := range chunks {
		got, err := assembler.Add(c, true)
		if last := i == len(chunks)-1; err != nil || last != (got != nil) || last && !bytes.Equal(got.Data, data) {
			t.Fatalf("chunk %d of %d: %v", i, len(chunks), err)
		}
	}
}
