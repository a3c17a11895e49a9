package netcode

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/hindsight-netplay/hindsight/netcode/internal/graph"
	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// compileState chooses how the state is saved: by the game, as plain data, or as a graph.
func (r *rules[S, I]) compileState() (err error) {
	if r.inspector.Omit = typesOf(r.Omit); r.Encode != nil {
		return nil
	}
	whole := r.Omit == nil && r.Restore == nil && r.Adapters == nil && (r.keepsTagged || !inspect.HasTagged(reflect.TypeFor[S]()))
	// A float needs more than a copy, since NaNs differ between machines.
	if layout, err := plain.NewLayout[S](); err == nil && !layout.HasFloats() && whole {
		r.plain, r.Encode, r.Decode = layout, layout.Append, layout.Decode
		return checkStateSize[S](layout.Size())
	}
	if r.schema, err = graph.NewSchema(reflect.TypeFor[S](), r.lists()); err != nil {
		return err
	}
	r.inspector = r.schema.Inspector
	return checkStateSize[S](r.schema.Least())
}

// hasCodec reports whether the game brings its own Encode and Decode.
func (r *rules[S, I]) hasCodec() bool { return r.plain == nil && r.schema == nil }

func typesOf(values []any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

func (r *rules[S, I]) stateKey() (key uint32) {
	switch {
	case r.plain != nil:
		key = uint32(r.plain.Size())
	case r.schema != nil:
		key = r.schema.Sum()
	}
	for _, command := range r.commands.schemas {
		key = 31*key + command.Sum()
	}
	return key
}

func (r *rules[S, I]) checkState(data []byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the game panicked: %v", p)
		}
	}()
	return r.newMatch().newState().Decode(data)
}

const (
	sizeAdvice = "keep what never changes outside it"
	// unsavable starts the message of a match that ends since its state can't be saved.
	unsavable = "its state can't be saved: "
)

func checkStateSize[S any](size int) error {
	if size > MaxStateBytes {
		return fmt.Errorf("%s takes %d bytes and the limit is %d MiB: %s", stateName[S](), size, MaxStateBytes>>20, sizeAdvice)
	}
	return nil
}

func stateName[S any]() string { return inspect.TypeName(reflect.TypeFor[S]()) }

// state is the rollback.State of a game.
type state[S, I any] struct {
	match *match[S, I]
	value *S
	// memory holds what value leads to, once it has been loaded as a graph.
	memory graph.Memory
	// work is how much it took to make this copy.
	work int
}

func valueOf[S any](s rollback.State) *S { return s.Value().(*S) } //nolint:forcetypeassert // A match has one type of state.

func (s *state[S, I]) Value() any               { return s.value }
func (s *state[S, I]) Step(step *rollback.Step) { s.match.step(s.value, step) }

func (s *state[S, I]) Append(buf []byte) []byte {
	if s.match.schema == nil {
		return s.match.Encode(buf, s.value)
	}
	buf, err := s.match.saver.Append(buf, s.value)
	if err != nil {
		panic(unsavable + explainSaving[S](err).Error())
	}
	return buf
}

func explainSaving[S any](err error) error {
	if errors.Is(err, graph.ErrTooLarge) {
		return fmt.Errorf("%s takes over %d MiB when saved, or %d MiB of memory: %s", stateName[S](), MaxStateBytes>>20, graph.MaxMemory>>20, sizeAdvice)
	}
	return err
}

func (s *state[S, I]) Decode(data []byte) (err error) {
	m := s.match
	if m.schema == nil {
		err = m.Decode(data, s.value)
	} else {
		err = m.loader.Load(data, s.value, &s.memory)
	}
	if err == nil && m.Restore != nil {
		m.Restore(s.value)
	}
	return err
}

func (s *state[S, I]) CopyFrom(other rollback.State) {
	switch m := s.match; {
	case m.plain != nil:
		*s.value = *valueOf[S](other)
	case m.schema != nil:
		if err := m.copier.Copy(s.value, other.Value(), &s.memory); err != nil {
			panic(unsavable + explainSaving[S](err).Error())
		}
		if s.work = m.copier.Work(); m.Restore != nil {
			m.Restore(s.value)
		}
	default:
		m.scratch = other.Append(m.scratch[:0])
		if err := checkStateSize[S](len(m.scratch)); err != nil {
			panic(err)
		}
		if err := s.Decode(m.scratch); err != nil {
			panic(fmt.Errorf("what Encode wrote does not Decode: %w", err))
		}
	}
}

// heavyWork is about a quarter of a millisecond in a browser.
const heavyWork = 2500

func (s *state[S, I]) Heavy() bool { return s.work > heavyWork }
