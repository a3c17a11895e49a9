package auth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

var siteSecret = []byte(strings.Repeat("s", 64))

// signed returns a good token, but for some changes. A change to nil leaves the claim out.
func signed(t testing.TB, algorithm jose.SignatureAlgorithm, key any, changes map[string]any) string {
	claims := map[string]any{"sub": "7", "name": "Ann", "aud": "hindsight", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil)
	testenv.Check(t, err)
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	testenv.Check(t, err)
	return token
}

func checker(site Site) *Tokens { return NewTokens(site, Key("the server's"), func(string, ...any) {}) }

func TestBadTokenIsRefusedWithItsReason(t *testing.T) {
	tokens, now := checker(Site{Secret: string(siteSecret)}), time.Now()
	with := func(claim string, value any) string {
		return signed(t, jose.HS256, siteSecret, map[string]any{claim: value})
	}
	_, edKey, _ := ed25519.GenerateKey(nil)
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(with("room", "r"), ".")[1] + "."
	for token, reason := range map[string]string{
		signed(t, jose.HS256, []byte(strings.Repeat("x", 32)), nil): "signature",
		signed(t, jose.HS512, siteSecret, nil):                      `algorithm is "HS512"`,
		signed(t, jose.EdDSA, edKey, nil):                           `algorithm is "EdDSA"`,
		unsigned:                                                    `algorithm is "none"`,
		"a.b":                                                       "not a signed JWT",
		with("aud", "shop"):                                         "audience", with("aud", nil): "audience",
		with("exp", now.Unix()): "expired", with("exp", nil): "no expiry",
		with("nbf", now.Add(time.Hour).Unix()): "not valid yet",
		with("sub", nil):                       "no subject", with("sub", 7): "wrong type",
		with("room", strings.Repeat("r", 256)): "over 255",
	} {
		if _, refusal := tokens.Check(now, token); refusal == nil || !strings.Contains(refusal.Text, reason) || strings.Contains(refusal.Text, token) {
			t.Errorf("got %v, want %q", refusal, reason)
		}
	}
	if c, refusal := tokens.Check(now, with("aud", []string{"shop", "hindsight"})); refusal != nil || c.Subject != "7" || c.Returning {
		t.Errorf("got %+v, %v", c, refusal)
	}
}

func TestKeySetIsFollowed(t *testing.T) {
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	ecKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	var published atomic.Pointer[jose.JSONWebKey]
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"keys": []any{map[string]string{"kty": "later"}, published.Load().Public()}})
	}))
	defer site.Close()
	tokens, now := checker(Site{KeysURL: site.URL}), time.Now()
	old, next := jose.JSONWebKey{Key: rsaKey, KeyID: "old"}, jose.JSONWebKey{Key: ecKey, KeyID: "next"}
	want := func(after time.Duration, algorithm jose.SignatureAlgorithm, key any, taken bool) {
		t.Helper()
		if _, refusal := tokens.Check(now.Add(after), signed(t, algorithm, key, nil)); taken != (refusal == nil) {
			t.Errorf("%s after %v: %v", algorithm, after, refusal)
		}
	}
	published.Store(&old)
	want(0, jose.RS256, old, true)
	want(0, jose.ES256, next, false)
	want(0, jose.HS256, rsaKey.N.Bytes(), false)
	published.Store(&next)
	want(time.Minute, jose.ES256, next, true)
	want(time.Minute, jose.RS256, old, false)
	site.Close()
	want(2*keysLife, jose.ES256, next, true)
	if _, refusal := checker(Site{KeysURL: site.URL}).Check(now, signed(t, jose.ES256, next, nil)); refusal != errNoKeys {
		t.Errorf("with no keys: %v", refusal)
	}
}

func FuzzCheck(f *testing.F) {
	tokens := checker(Site{Secret: string(siteSecret)})
	f.Add(signed(f, jose.HS256, siteSecret, nil))
	f.Fuzz(func(t *testing.T, text string) {
		if c, refusal := tokens.Check(time.Now(), text); refusal == nil && c.Subject != "7" {
			t.Errorf("it has taken %+v", c)
		}
	})
}

func FuzzSiteName(f *testing.F) {
	for _, name := range []string{"", "👩\u200d🚀 Mo", "a\x00\xff\u202e", strings.Repeat("é", 99)} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shown := SiteName(text).Display
		if shown == "" || !utf8.ValidString(shown) || utf8.RuneCountInString(shown) > proto.MaxNameRunes || strings.ContainsAny(shown, "\x00\n\u202e") {
			t.Errorf("%q is shown as %q", text, shown)
		}
	})
}

func TestEmojiInANameStayAsTyped(t *testing.T) {
	for _, text := range []string{"👩\u200d🚀 Mo", "🏳\ufe0f\u200d🌈", "👩🏽\u200d🚀"} {
		if name, refusal := ParseName(text); name.Display != text || SiteName(text).Display != text {
			t.Errorf("%+q becomes %+q: %v", text, name.Display, refusal)
		}
	}
}

func TestKeysDoNotCrossTheInternetByPlainHTTP(t *testing.T) {
	for address, taken := range map[string]bool{
		"https://example.com/keys": true, "http://127.0.0.1:81/keys": true, "http://10.1.2.3/keys": true, "http://auth:8080/keys": true,
		"http://auth.svc.cluster.LOCAL/keys": true, "http://example.com/keys": false, "http://example.com./keys": false, "http://203.0.113.9/keys": false,
	} {
		if err := (Site{KeysURL: address}).Validate(); (err == nil) != taken {
			t.Errorf("%s: %v", address, err)
		}
	}
	if keysClient.CheckRedirect(httptest.NewRequest(http.MethodGet, "http://example.com/keys", nil), nil) == nil {
		t.Error("a redirect to plain http is followed")
	}
}
