package auth

import (
	"crypto/rand"
	"crypto/rsa"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// setOf returns a key set with one RSA key, which has further members.
func setOf(tb testing.TB, bits int, members string) string {
	key, err := rsa.GenerateKey(rand.Reader, bits)
	testenv.Check(tb, err)
	text, err := jose.JSONWebKey{Key: key.Public()}.MarshalJSON()
	testenv.Check(tb, err)
	return `{"keys": [{` + members + string(text[1:]) + `]}`
}

func TestOnlySoundKeysForSigningAreTaken(t *testing.T) {
	for members, want := range map[string]int{``: 1, `"use": "sig", "key_ops": ["verify"],`: 1, `"use": "enc",`: 0, `"key_ops": ["encrypt"],`: 0} {
		if got := parseKeys(strings.NewReader(setOf(t, 2048, members))); len(got) != want {
			t.Errorf("with %s there are %d keys", members, len(got))
		}
	}
	if got := parseKeys(strings.NewReader(setOf(t, 1024, ""))); len(got) != 0 {
		t.Error("a key of 1,024 bits is taken")
	}
}

func TestKeySetHasALimit(t *testing.T) {
	const set = `{"keys": []}`
	full := strings.Repeat(" ", maxKeySetBytes-len(set)) + set
	if parseKeys(strings.NewReader(full)) == nil || parseKeys(strings.NewReader(" "+full)) != nil {
		t.Error("the limit is elsewhere")
	}
}

func FuzzKeySet(f *testing.F) {
	f.Add(setOf(f, 2048, `"key_ops": ["verify"],`))
	f.Add(`{"keys": [{"kty": "oct", "k": "c2VjcmV0"}, {"kty": "OKP", "crv": "Ed25519", "x": "AA"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, key := range parseKeys(strings.NewReader(text)) {
			if _, secret := key.Key.([]byte); secret || key.Key == nil {
				t.Errorf("it takes %+v", key)
			}
		}
	})
}
