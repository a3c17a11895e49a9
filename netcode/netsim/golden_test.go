package netsim

import (
	"flag"
	"fmt"
	"hash"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"
)

var golden = flag.String("golden", "", "write a hash of every world that the tests run to this `file`")

// Compare with testdata/golden.txt after:
//
//	go test -skip 'MatchesEnd|Stalls|Planted|NotDeterministic' -golden FILE
func TestMain(m *testing.M) {
	flag.Parse()
	var mu sync.Mutex
	digests := map[hash.Hash64]string{}
	if *golden != "" {
		newDigest = func(game string, seed uint64) hash.Hash64 {
			mu.Lock()
			defer mu.Unlock()
			h := xxhash.New()
			digests[h] = fmt.Sprintf("%s %05d", game, seed)
			return h
		}
	}
	code := m.Run()
	var lines []string
	for h, name := range digests {
		lines = append(lines, fmt.Sprintf("%s %016x\n", name, h.Sum64()))
	}
	if slices.Sort(lines); *golden != "" && os.WriteFile(*golden, []byte(strings.Join(lines, "")), 0o600) != nil {
		code = 1
	}
	os.Exit(code)
}
