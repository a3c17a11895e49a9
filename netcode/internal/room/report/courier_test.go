package report

import (
	"os"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

type oneFolder []byte

func (f *oneFolder) Load() [][]byte                    { return [][]byte{*f} }
func (f *oneFolder) Store(_ string, data []byte) error { *f = data; return nil }

// version1 is a report as a browser has kept it. It must be delivered for good, so it is never written again.
func version1(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestStoredReportIsSentUntilItsMatchIsClosed(t *testing.T) {
	store := oneFolder(version1(t))
	c := NewCourier(&store)
	var sent []*proto.Filing
	send := func(msg proto.Live) { sent = append(sent, msg.Filing) }
	c.Deliver(0, send)
	c.Deliver(firstWait-1, send)
	c.Deliver(firstWait, send)
	if len(sent) != 2 || sent[0].Own.Read().Stand != proto.Finished || len(sent[0].Others) != 1 || sent[0].Attends {
		t.Fatalf("it sent %+v", sent)
	}
	if c.Receive(&proto.Receipt{Number: sent[0].Number}); c.Undelivered() != 0 || store == nil {
		t.Error("a receipt should leave it delivered, and kept")
	}
	if c.Receive(&proto.Receipt{Number: sent[0].Number, Closed: true}); store != nil {
		t.Error("it is still kept")
	}
}

func FuzzFolder(f *testing.F) {
	f.Add(version1(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := NewCourier((*oneFolder)(&data))
		c.Deliver(0, func(msg proto.Live) {
			if msg.Filing.Own.Read() == nil || len(msg.Filing.Others) > proto.MaxOthers {
				t.Errorf("it sent %+v", msg.Filing)
			}
		})
	})
}
