package rooms

import (
	"regexp"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

var (
	directCandidate = regexp.MustCompile(`(?i) typ (host|srflx|prflx)`)
	relatedAddress  = regexp.MustCompile(`(?i) raddr [0-9a-z.:-]+ rport \d+`)
)

// hideAddresses strips a signal of its sender's address, and reports whether it
// is still of use. Clients do this themselves; here it holds for all of them.
func hideAddresses(signal *proto.Signal) bool {
	signal.Data = relatedAddress.ReplaceAllString(signal.Data, " raddr 0.0.0.0 rport 0")
	return !directCandidate.MatchString(signal.Data)
}
