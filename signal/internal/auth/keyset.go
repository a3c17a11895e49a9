package auth

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
)

// A key set is fetched again after keysLife, so that a key can be withdrawn. For a key that it lacks, that is after keysRetry.
const (
	keysLife, keysRetry = 5 * time.Minute, time.Second
	fetchTime           = 5 * time.Second
	maxKeySetBytes      = 1 << 20
)

var errNoKeys = &proto.Error{Code: proto.ServerFault, Retry: true, Key: "server.no-keys", Text: words.Say("server.no-keys")}

func checkKeysURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return errors.New("the login keys need a web address, such as https://example.com/.well-known/jwks.json")
	}
	if u.Scheme == "http" && !isInternal(u.Hostname()) {
		return errors.New("anyone on the way could replace login keys that come by plain http: use https")
	}
	return nil
}

// isInternal reports whether a host can't be on the internet.
func isInternal(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsPrivate()
	}
	return slices.Contains([]string{"", ".localhost", ".local", ".internal"}, path.Ext(strings.ToLower(host)))
}

// keysClient holds a redirect to the same rules as the first address.
var keysClient = &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if len(via) > 5 {
		return errors.New("too many redirects")
	}
	return checkKeysURL(next.URL.String())
}}

// keySet is a site's public keys, as in RFC 7517. While the site is away, the last that it gave are used.
type keySet struct {
	url    string
	advise func(message string, args ...any)

	mu      sync.Mutex
	keys    []jose.JSONWebKey
	fetched time.Time
}

func (s *keySet) matching(now time.Time, header jose.Header) ([]any, *proto.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if age := now.Sub(s.fetched); age > keysLife || age > keysRetry && (header.KeyID == "" || len(s.find(header)) == 0) {
		if keys, err := s.fetch(); err != nil {
			s.advise("the keys at --login-keys could not be fetched", "error", err)
		} else {
			s.keys = keys
		}
		s.fetched = time.Now()
	}
	if s.keys == nil {
		return nil, errNoKeys
	}
	return s.find(header), nil
}

func (s *keySet) find(header jose.Header) (found []any) {
	for _, key := range s.keys {
		named := header.KeyID == "" || header.KeyID == key.KeyID
		if named && (key.Algorithm == "" || key.Algorithm == header.Algorithm) {
			found = append(found, key.Key)
		}
	}
	return found
}

func (s *keySet) fetch() ([]jose.JSONWebKey, error) {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
	if err != nil {
		return nil, err
	}
	response, err := keysClient.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // That leaves out the URL, which may hold a secret.
	}
	defer response.Body.Close()
	keys := parseKeys(response.Body)
	if keys == nil {
		return nil, fmt.Errorf("the answer, with status %d, is not a key set of up to 1 MiB", response.StatusCode)
	}
	return keys, nil
}

// parseKeys returns the keys that may verify a signature, or nil if there is no key set.
func parseKeys(r io.Reader) []jose.JSONWebKey {
	var set struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(r, maxKeySetBytes)).Decode(&set); err != nil || set.Keys == nil {
		return nil
	}
	keys := []jose.JSONWebKey{}
	for _, text := range set.Keys {
		var key jose.JSONWebKey
		var purpose struct {
			Operations []string `json:"key_ops"`
		}
		if key.UnmarshalJSON(text) != nil || json.Unmarshal(text, &purpose) != nil || !key.IsPublic() {
			continue // Section 5 has keys of unknown kinds ignored.
		}
		rsaKey, isRSA := key.Key.(*rsa.PublicKey)
		weak := isRSA && rsaKey.N.BitLen() < 2048 // RFC 7518, section 3.3
		if !weak && (key.Use == "" || key.Use == "sig") && (purpose.Operations == nil || slices.Contains(purpose.Operations, "verify")) {
			keys = append(keys, key)
		}
	}
	return keys
}
