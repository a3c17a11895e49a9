package input

import (
	"maps"
	"slices"
)

// numbering gives a gamepad the same number each time that it is plugged in, whatever the system calls it then.
// Two of one model can be told apart only by the system's numbers.
type numbering map[Device]plug

type plug struct {
	model string
	// index is the system's number for it, while it is in.
	index Device
	in    bool
}

func (n *numbering) renumber(connected map[Device]Gamepad) map[Device]Gamepad {
	if *n == nil {
		*n = numbering{}
	}
	known, renumbered, placed := *n, map[Device]Gamepad{}, map[Device]bool{}
	for number, p := range known {
		pad, there := connected[p.index]
		if p.in = p.in && there && pad.Model == p.model; p.in {
			renumbered[number], placed[p.index] = pad, true
		}
		known[number] = p
	}
	for _, index := range slices.Sorted(maps.Keys(connected)) {
		if pad := connected[index]; !placed[index] {
			number := known.numberFor(pad.Model, index)
			known[number], renumbered[number] = plug{pad.Model, index, true}, pad
		}
	}
	return renumbered
}

func (n numbering) numberFor(model string, index Device) Device {
	absent := slices.DeleteFunc(slices.Sorted(maps.Keys(n)), func(number Device) bool { return n[number].in || n[number].model != model })
	if len(absent) > 0 {
		return absent[max(0, slices.IndexFunc(absent, func(number Device) bool { return n[number].index == index }))]
	}
	for ; ; index++ {
		if _, taken := n[index]; !taken {
			return index
		}
	}
}
