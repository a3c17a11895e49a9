package evidence

import (
	"reflect"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

func FuzzTake(f *testing.F) {
	digest := make([]byte, digestBytes)
	f.Add((&Voucher{To: 60, Inputs: digest, Signature: make([]byte, 64), State: &State{60, digest, 7}}).Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := wire.NewReader(data)
		if v := Take(&r); r.Err() == nil {
			if again := Take(new(wire.NewReader(v.Append(nil)))); !reflect.DeepEqual(v, again) {
				t.Errorf("%+v comes back as %+v", v, again)
			}
		}
	})
}

func TestExhibitHasALimitOfVouchers(t *testing.T) {
	for past, taken := range []bool{true, false} {
		if _, err := ParseExhibit(Exhibit{Vouchers: make([]Voucher, MaxVouchers+past)}.Bytes()); (err == nil) != taken {
			t.Errorf("%d past the limit: %v", past, err)
		}
	}
}
