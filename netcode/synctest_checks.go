package netcode

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

func (r syncRun[S, I]) checkStart() error {
	given := r.setup.clone()
	r.Start(given)
	if diff := (inspect.Inspector{}).Diff(&given, &r.setup); len(diff) > 0 {
		return fmt.Errorf("Start changes %s from %s to %s: copy what it needs, as with slices.Clone", diff[0].Field, diff[0].Want, diff[0].Got)
	}
	return nil
}

func (r syncRun[S, I]) checkPredict(beforeLast, last []byte) (err error) {
	if r.Predict == nil {
		return nil
	}
	var a, b I
	r.input.DecodeSized(beforeLast, &a)
	r.input.DecodeSized(last, &b)
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("Predict(%+v, %+v) panicked: %v", a, b, p)
		}
	}()
	r.Predict(a, b)
	return nil
}

// checkFrame compares the two copies. spare is a state to decode into.
func (r syncRun[S, I]) checkFrame(rewound, straight *rollback.World, spare rollback.State) error {
	// Saving comes first, since it may be what panics.
	sameBytes := bytes.Equal(rewound.Append(nil), straight.Append(nil))
	if why, isSaving := strings.CutPrefix(straight.Panic, unsavable); isSaving {
		return errors.New(why)
	}
	if straight.Panic != "" {
		return fmt.Errorf("the game panicked: %s, at %s", straight.Panic, straight.PanicAt)
	}
	if r.explains {
		if err := r.checkCause(rewound.State, straight.State, spare); err != nil {
			return err
		}
	}
	if rewound.Panic != "" {
		return fmt.Errorf("the game panicked after a rollback, and not without one: %s, at %s. "+
			"If that line uses an omitted field, set the field in Restore. %s", rewound.Panic, rewound.PanicAt, r.syncAdvice())
	}
	if sameBytes && !r.hasCodec() {
		return nil
	}
	if diff := r.inspector.Diff(rewound.State.Value(), straight.State.Value()); len(diff) > 0 {
		return fmt.Errorf("%s is %s after a rollback but %s without one: %s", diff[0].Field, diff[0].Got, diff[0].Want, r.syncAdvice())
	}
	got, _ := resultOf(rewound)
	want, _ := resultOf(straight)
	switch diff := r.inspector.Diff(&got, &want); {
	case len(diff) > 0:
		return fmt.Errorf("the match ends differently after a rollback: %s is %s, not %s", diff[0].Field, diff[0].Got, diff[0].Want)
	case rewound.Over != straight.Over:
		return errors.New("the match ends in another frame after a rollback")
	case sameBytes:
		return nil
	case r.hasCodec():
		return errors.New("equal states give different bytes: Encode must sort a map's keys")
	}
	return fmt.Errorf("the state is saved differently after a rollback: %s", r.syncAdvice())
}

func (r syncRun[S, I]) syncAdvice() string {
	const advice = "Start and Step must not range over a map, or use a clock, rand's own functions, a global or shared memory (`hindsight vet` looks for those)"
	if r.schema == nil {
		return advice
	}
	return advice + ". Nor may they rely on a slice's capacity, on the address of a global that is not in Game.Constants, or on an omitted field that Restore does not set"
}

var errUnlisted = errors.New("such as a package variable, of which the state gets a copy: add its address to Game.Constants")

func (r syncRun[S, I]) checkCause(rewound, straight, spare rollback.State) error {
	if r.hasCodec() {
		return r.checkCodec(straight, spare)
	}
	if path, t := r.inspector.Shared(rewound.Value(), straight.Value()); t != nil {
		return fmt.Errorf("%s points to a %s outside the state, %w", path, t.Elem(), errUnlisted)
	}
	return nil
}

// checkCodec decodes a state into spare, which holds that of the frame before.
func (r syncRun[S, I]) checkCodec(from, spare rollback.State) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("Encode or Decode panicked: %v", p)
		}
	}()
	data := from.Append(nil)
	if err := checkStateSize[S](len(data)); err != nil {
		return err
	}
	older := spare.Append(nil)
	if err := spare.Decode(data); err != nil {
		return fmt.Errorf("what Encode wrote does not Decode: %w", err)
	}
	compare := func(fault string) error {
		if diff := r.inspector.Diff(spare.Value(), from.Value()); len(diff) > 0 {
			return fmt.Errorf("%s is %s, but %s after Encode and Decode: %s", diff[0].Field, diff[0].Want, diff[0].Got, fault)
		}
		return nil
	}
	if err := compare("one of them leaves it out, or gets it wrong"); err != nil {
		return err
	}
	clear(data)
	if err := compare("Decode must copy the bytes that it keeps"); err != nil {
		return err
	}
	_ = r.Decode(older, new(S)) // Only its effect on spare matters.
	return compare("Decode gives two states the same memory")
}
