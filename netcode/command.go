package netcode

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/graph"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Command is a value that a player has sent to the rules. A modified program can send any value
// of a listed type at any time, so Step must check it before it acts on it.
type Command struct {
	Seat int
	// Value has one of the types in [Game.Commands]. The rules may keep it.
	Value any
}

// Delivery follows a command that has been sent. It is safe for concurrent use.
type Delivery interface {
	// Landed reports whether all players have agreed on the frame in which the rules got it.
	Landed() bool
	// Err returns why it is no longer on its way, if it has not landed: the match has ended, or
	// the player has lost their seat.
	Err() error
}

// commandTypes has a schema for each of Game.Commands. An encoded command is a uvarint place
// in that list, and the value as package graph saves it.
type commandTypes struct {
	types   []reflect.Type
	schemas []*graph.Schema
}

func (r *rules[S, I]) compileCommands() error {
	switch {
	case slices.Contains(r.Commands, nil):
		return errors.New("Commands takes a value of each type, such as Move{}, and nil has no type")
	case (r.Think == nil) != (r.ToMove == nil):
		return errors.New("set both Think and ToMove, or neither")
	case r.Think != nil && len(r.Commands) == 0:
		return errors.New("Think returns a command, so list its type in Commands")
	case r.Progress.Version < 0 || r.Progress.Version == 0 && r.Progress.Upgrade != nil:
		return errors.New("Progress needs a Version, from 1")
	}
	r.commands.types = typesOf(r.Commands)
	for _, t := range r.commands.types {
		schema, err := graph.NewSchema(t, r.lists())
		if err != nil {
			return fmt.Errorf("a command can't be sent: %w", err)
		}
		r.commands.schemas = append(r.commands.schemas, schema)
	}
	return nil
}

func (c commandTypes) encode(command any) ([]byte, error) {
	i := slices.Index(c.types, reflect.TypeOf(command))
	if i < 0 {
		return nil, fmt.Errorf("a %T is no command of this game: add one to Game.Commands", command)
	}
	value := reflect.New(c.types[i])
	value.Elem().Set(reflect.ValueOf(command))
	head := wire.AppendCount(nil, i)
	data, err := c.schemas[i].NewSaver(MaxCommandBytes-len(head)).Append(head, value.Interface())
	if errors.Is(err, graph.ErrTooLarge) {
		err = fmt.Errorf("the %T takes over %d KiB, which is the most that a command may", command, MaxCommandBytes>>10)
	}
	return data, err
}

// decode gives the command memory of its own. It returns nil for bytes that are none.
func (c commandTypes) decode(data []byte) any {
	in := wire.NewReader(data)
	i := in.Count(len(c.types) - 1)
	if in.Err() != nil {
		return nil
	}
	value := reflect.New(c.types[i])
	if c.schemas[i].NewLoader().Load(in.Rest(), value.Interface(), new(graph.Memory)) != nil {
		return nil
	}
	return value.Elem().Interface()
}
