package evidence

import (
	"encoding/json"
	"errors"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	exhibitVersion = 1
	// MaxVouchers bounds those of an exhibit.
	MaxVouchers = 1 << 14
)

// Exhibit is what a player shows the referee.
//
//	version   byte
//	vouchers  a uvarint length, and JSON
//	replay    the rest
type Exhibit struct {
	Vouchers []Voucher
	Replay   []byte
}

// Bytes encodes it.
func (e Exhibit) Bytes() []byte {
	vouchers, _ := json.Marshal(e.Vouchers) // It is plain data.
	return append(wire.AppendBlob([]byte{exhibitVersion}, vouchers), e.Replay...)
}

// ParseExhibit reads one. The result points into data.
func ParseExhibit(data []byte) (e Exhibit, err error) {
	r := wire.NewReader(data)
	if r.Byte() != exhibitVersion || json.Unmarshal(r.Blob(), &e.Vouchers) != nil || len(e.Vouchers) > MaxVouchers {
		return e, errors.New("it is no exhibit")
	}
	e.Replay = r.Rest()
	return e, nil
}
