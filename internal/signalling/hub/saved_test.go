package hub

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

func (b *bench) journal(from int, end, covered uint32, data string) {
	b.handle(0, b.peers[from], proto.Live{Journal: &proto.Journal{End: end, Covered: covered, Data: []byte(data)}})
}

func (b *bench) expectFetched(want string) {
	b.t.Helper()
	guest := b.peers[1]
	b.handle(0, guest, proto.Live{Fetch: true})
	if got := b.sent[guest][len(b.sent[guest])-1].Snapshot.Data; string(got) != want {
		b.t.Errorf("fetched %q, want %q", got, want)
	}
}

func TestJournalGoesOnFromTheSnapshot(t *testing.T) {
	b := playing(t, 2)
	admin := b.peers[0]
	b.journal(0, 60, 0, "a")
	b.expectFetched("")

	b.handle(0, admin, proto.Live{Snapshot: &proto.Snapshot{Data: []byte("S")}})
	if sent := b.sent[admin]; len(sent) != 1 || sent[0].Stored != proto.SnapshotSum([]byte("S")) {
		t.Errorf("the admin was sent %v", sent)
	}
	b.journal(0, 120, 0, "b")
	b.journal(1, 180, 120, "from a guest")
	b.expectFetched("Sab")

	b.journal(0, 180, 60, "c")
	b.expectFetched("Sbc")
}

func TestJournalIsBounded(t *testing.T) {
	for _, size := range []int{0, proto.MaxEntryBytes} {
		b := playing(t, 2)
		for end := range uint32(5000) {
			b.journal(0, end+1, 0, string(make([]byte, size)))
		}
		if held := b.SnapshotBytes(); held > proto.MaxJournalBytes || held < proto.MaxJournalBytes/2 {
			t.Errorf("entries of %d bytes came to %d", size, held)
		}
		if b.journal(0, 6000, 5000, ""); b.SnapshotBytes() != entryCost {
			t.Errorf("%d bytes are left of a covered journal", b.SnapshotBytes())
		}
	}
}
