package progress

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Sync brings an account's record and the server's together. It calls ask, which may block, a few times at most.
func (k *Keeper) Sync(ask func(proto.Request) (*proto.Reply, error)) error {
	const tries = 4
	for range tries {
		k.mu.Lock()
		before := *k.read()
		k.mu.Unlock()
		if k.config.Account == "" || before.Format > format {
			return nil
		}
		request := proto.Request{Do: proto.Keep, Game: k.config.Game}
		if before.Unsent {
			request.Progress = &before.Current
		}
		reply, err := ask(request)
		if err != nil {
			return err
		}
		if k.takeReply(before.Current, reply) {
			return nil
		}
	}
	return errors.New("the progress keeps changing")
}

// takeReply is given what was current as the request left. It reports whether both now have the same.
func (k *Keeper) takeReply(asked proto.Progress, reply *proto.Reply) (settled bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.read()
	mine, theirs := r.Current, *cmp.Or(reply.Progress, new(proto.Progress))
	switch {
	case mine.Revision != asked.Revision: // Another program has been quicker, so the reply may be old.
		return false
	case reply.Stored:
		r.Current.Revision, r.Unsent = asked.Revision+1, mine.At != asked.At || !bytes.Equal(mine.Data, asked.Data)
	case !r.Unsent || mine.Version == theirs.Version && bytes.Equal(mine.Data, theirs.Data):
		r.Current, r.Unsent = theirs, false
	case theirs.Revision == mine.Revision || len(theirs.Data) == 0 || theirs.Match == mine.Match && theirs.At <= mine.At:
		r.Current.Revision = theirs.Revision
	case theirs.At > mine.At || theirs.Version > mine.Version:
		r.setAside(mine)
		r.Current, r.Unsent = theirs, false
	default:
		r.setAside(theirs)
		r.Current.Revision = theirs.Revision
	}
	k.write(r)
	return !r.Unsent
}
