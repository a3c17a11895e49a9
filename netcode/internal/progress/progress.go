// Package progress keeps one player's progress in one game: on a store, and for an account on the server too.
//
// Nothing is replaced unseen. If two copies have both changed, the later one counts, and the
// other is set aside until the player has chosen between them.
package progress

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// Store is storage that outlasts the program, and that others may share.
type Store interface {
	Load() [][]byte
	Store(name string, data []byte) error
}

const (
	format = 1
	// maxOthers bounds the copies that are set aside.
	maxOthers = 3
)

// record is what a store has under one name, as JSON.
type record struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	// Account is there so that a page can remove the records of one that is deleted.
	Account string `json:"account,omitempty"`
	// Current has the Revision of the server's copy that it comes from. Its Version is 0 if there is none.
	Current proto.Progress   `json:"current"`
	Unsent  bool             `json:"unsent,omitempty"`
	Others  []proto.Progress `json:"others,omitempty"`
}

func (r *record) setAside(p proto.Progress) {
	r.Others = slices.DeleteFunc(r.Others, func(old proto.Progress) bool { return old.Match == p.Match })
	r.Others = append(r.Others[max(0, len(r.Others)+1-maxOthers):], p)
}

// Config says whose progress to keep.
type Config struct {
	// Game is the game's ID, and Account is empty for a guest.
	Game, Account string
	netcode.Progress
	// Store may be nil.
	Store Store
	Now   func() time.Time
}

// Keeper is safe for concurrent use.
type Keeper struct {
	config Config
	name   string

	mu sync.Mutex
	// memory is the record while there is no store, or that would not take it.
	memory *record
	status Status
}

// Status is what the player should know.
type Status struct {
	// Other is when the newest copy that is set aside was written, or 0.
	Other int64
	// Unsent is set while the server lacks the current copy, which has Bytes.
	Unsent bool
	Bytes  int
	// Trouble is a sentence, or empty.
	Trouble string
}

// New returns a keeper of what is in the store.
func New(c Config) *Keeper {
	k := &Keeper{config: c, name: fmt.Sprintf("%.8x", sha256.Sum256([]byte(proto.Series(c.Game)+"/"+c.Account)))}
	k.note(k.read())
	return k
}

// read looks at the store each time, since another program may have written to it.
func (k *Keeper) read() *record {
	if k.memory != nil {
		return k.memory
	}
	if k.config.Store != nil {
		for _, data := range k.config.Store.Load() {
			var r record
			if _ = json.Unmarshal(data, &r); r.Name == k.name { // A later format is known by its first two fields.
				return &r
			}
		}
	}
	return &record{Format: format, Name: k.name, Account: k.config.Account}
}

func (k *Keeper) write(r *record) {
	k.memory = r
	if k.note(r); k.config.Store == nil {
		return
	}
	data, _ := json.Marshal(r) // It is plain data.
	if err := k.config.Store.Store(k.name, data); err == nil {
		k.memory = nil
	} else if k.config.Account == "" {
		k.status.Trouble = words.Say("progress.unstored", "detail", err.Error())
	}
}

func (k *Keeper) note(r *record) {
	if k.status.Other = 0; len(r.Others) > 0 {
		k.status.Other = max(r.Others[len(r.Others)-1].At, 1)
	}
	k.status.Unsent, k.status.Bytes = r.Unsent, len(r.Current.Data)
}

// Status returns what was so at the last change.
func (k *Keeper) Status() Status {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.status
}

// Load returns the data, in the game's version.
func (k *Keeper) Load() []byte {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.read()
	k.note(r)
	data, _ := k.upgraded(r)
	return data
}

// upgraded reports whether this build can use a record. One that it can't is never replaced.
func (k *Keeper) upgraded(r *record) (data []byte, usable bool) {
	data, version := r.Current.Data, r.Current.Version
	switch {
	case r.Format > format || version > k.config.Version:
		k.status.Trouble = words.Say("progress.newer")
		return nil, false
	case version == 0 || version == k.config.Version || k.config.Upgrade == nil:
		return data, true
	}
	data, err := k.upgrade(version, slices.Clone(data))
	if err != nil {
		k.status.Trouble = words.Say("progress.unreadable", "detail", err.Error())
		return nil, false
	}
	return data, true
}

func (k *Keeper) upgrade(version int, old []byte) (data []byte, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("Upgrade panicked: %v", p)
		}
	}()
	if data, err = k.config.Upgrade(version, old); len(data) > proto.MaxProgressBytes {
		err = fmt.Errorf("it has grown past %d KiB", proto.MaxProgressBytes>>10)
	}
	return data, err
}

// Replace takes what the rules of a match have made of the data whose rollback.Sum is origin.
func (k *Keeper) Replace(match string, origin uint64, data []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.read()
	old, usable := k.upgraded(r)
	if !usable || r.Current.Version == k.config.Version && bytes.Equal(old, data) {
		return
	}
	if follows := len(old) == 0 || r.Current.Match == match || rollback.Sum(old) == origin; !follows {
		r.Others = slices.DeleteFunc(r.Others, func(p proto.Progress) bool { return p.Match == match })
		r.setAside(r.Current)
	}
	k.adopt(r, proto.Progress{Version: k.config.Version, Data: data, Match: match})
}

func (k *Keeper) adopt(r *record, p proto.Progress) {
	p.At, p.Revision = k.config.Now().UnixMilli(), r.Current.Revision
	r.Current, r.Unsent = p, k.config.Account != ""
	k.write(r)
}

// Choose takes the newest copy that is set aside in place of the current one, or else throws it away.
func (k *Keeper) Choose(other bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.read()
	if k.note(r); len(r.Others) == 0 || r.Format > format {
		return
	}
	chosen := r.Others[len(r.Others)-1]
	if r.Others = r.Others[:len(r.Others)-1]; other {
		k.adopt(r, chosen)
	} else {
		k.write(r)
	}
}
