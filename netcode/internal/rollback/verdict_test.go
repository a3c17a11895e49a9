package rollback

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

func FuzzReferee(f *testing.F) {
	r := new(Machine).newReferee()
	f.Add(r.append(nil))
	r.Over, r.Verdict = ByRules, &Verdict{Cooperative: true, Headline: "Overrun", Teams: [MaxSlots]string{7: "Blue"}}
	f.Add(r.append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Referee
		in := wire.NewReader(data)
		if first.parse(&in, 2); in.Err() != nil {
			return
		}
		again := first.append(nil)
		in = wire.NewReader(again)
		if second.parse(&in, 2); first.Verdict != nil && *first.Verdict == *second.Verdict {
			second.Verdict = first.Verdict
		}
		if in.Err() != nil || in.Len() > 0 || first != second || len(again) > refereeBytes+4+maxVerdictBytes {
			t.Errorf("%+v comes back as %+v", first, second)
		}
	})
}
