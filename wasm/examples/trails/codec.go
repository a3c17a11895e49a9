package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A state with slices can't be saved by copying it, so it brings these two
// functions. SyncTest notices a field that they forget.

func encode(buf []byte, s *state) []byte {
	buf = append(buf, s.Period, s.Wait, s.Goal)
	for _, r := range s.Riders {
		var out byte
		if r.Out {
			out = 1
		}
		buf = binary.LittleEndian.AppendUint16(append(buf, byte(r.Heading), out, r.Wins), uint16(len(r.Trail)))
		for _, c := range r.Trail {
			buf = append(buf, byte(c.X), byte(c.Y))
		}
	}
	return buf
}

var errMalformed = errors.New("the data is not a state of Trails")

// decode reuses the memory of s. The data may come from another player, so it
// checks all that the rules rely on.
func decode(data []byte, s *state) error {
	const stateBytes, riderBytes = 3, 5
	if len(data) <= stateBytes {
		return errMalformed
	}
	s.Period, s.Wait, s.Goal, s.Riders = data[0], data[1], data[2], s.Riders[:0]
	for data = data[stateBytes:]; len(data) > 0; {
		if len(data) < riderBytes || len(s.Riders) == maxRiders {
			return errMalformed
		}
		s.Riders = slices.Grow(s.Riders, 1)[:len(s.Riders)+1]
		r := &s.Riders[len(s.Riders)-1]
		r.Heading, r.Out, r.Wins, r.Trail = heading(data[0]), data[1] == 1, data[2], r.Trail[:0]
		cells := int(binary.LittleEndian.Uint16(data[3:]))
		if r.Heading < east || r.Heading > north || data[1] > 1 || cells == 0 || len(data) < riderBytes+2*cells {
			return errMalformed
		}
		for data = data[riderBytes:]; len(r.Trail) < cells; data = data[2:] {
			r.Trail = append(r.Trail, cell{int8(data[0]), int8(data[1])})
		}
	}
	return nil
}
