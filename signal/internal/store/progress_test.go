package store

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func progressIsNeverReplacedUnseen(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	for i, c := range []struct {
		revision int64
		data     []byte
		stored   bool
	}{{1, nil, false}, {0, nil, true}, {0, []byte("stale"), false}, {1, make([]byte, proto.MaxProgressBytes), true}, {1, nil, false}} {
		p := proto.Progress{Version: 2, Data: c.data, Match: "m", At: 1 << 40, Revision: c.revision}
		if stored := must(s.Progress.Replace(ann.ID, fmt.Sprint("quest/", i), &p))(t); stored != c.stored {
			t.Errorf("write %d is stored: %t", i, stored)
		}
	}
	want := &proto.Progress{Version: 2, Data: make([]byte, proto.MaxProgressBytes), Match: "m", At: 1 << 40, Revision: 2}
	if !reflect.DeepEqual(must(s.Progress.Of(ann.ID, "quest/9"))(t), want) || must(s.Progress.Of(bob.ID, "quest/1"))(t) != nil {
		t.Error("it does not come back whole, and to its owner alone")
	}

	for i := range ProgressGames {
		if _, err := s.Progress.Replace(ann.ID, fmt.Sprint(i), &proto.Progress{Version: 1}); errors.Is(err, ErrTooManyGames) != (i == ProgressGames-1) {
			t.Fatalf("game %d: %v", i, err)
		}
	}
	testenv.Check(t, s.RemoveAccount(*ann))
	if left := must(single[int](s.reading().row("SELECT count(*) FROM progress")))(t); left != 0 {
		t.Errorf("%d rows outlast their account", left)
	}
}
