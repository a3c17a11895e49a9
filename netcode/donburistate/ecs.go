package donburistate

import (
	"unsafe"

	"github.com/yohamta/donburi/ecs"
)

// saveSystems leaves out the layers that have no renderer. Donburi makes one as it is first drawn, which may be on one peer alone.
func saveSystems(original *ecs.ECS, to *systems) error {
	from, kept, end := (*systems)(unsafe.Pointer(original)), to.layers[:0], 0
	for i, l := range from.layers {
		if l != nil && len((*layer)(unsafe.Pointer(l)).renderers) > 0 {
			kept, end = append(kept, l), i+1
		} else {
			kept = append(kept, nil)
		}
	}
	*to = *from
	if to.layers = kept[:end]; end == 0 {
		to.layers = nil
	}
	return nil
}

func loadSystems(from *systems, original *ecs.ECS) error {
	*(*systems)(unsafe.Pointer(original)) = *from
	return nil
}

// savedTime is an ecs.Time without its readings of the clock.
type savedTime struct {
	Scale  float64
	Paused bool
}

func saveTime(from *ecs.Time, to *savedTime) error {
	*to = savedTime{from.TimeScale(), (&ecs.ECS{Time: from}).IsPaused()}
	return nil
}

func loadTime(from *savedTime, to *ecs.Time) error {
	if to.SetTimeScale(from.Scale); from.Paused {
		to.Pause()
	}
	return nil
}
