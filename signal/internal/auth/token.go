package auth

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// RFC 7518, section 3.2, allows no shorter key.
	leastSecretBytes = 32
	maxClaimBytes    = 255
	// passLife is how long a member can come back to their room, whenever the site's token expires.
	passLife = 24 * time.Hour
	passType = "hindsight-pass"
)

var publicAlgorithms = []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA}

// Site is signal.Login.
type Site struct{ Secret, KeysURL, Audience string }

// Claims is what a token says.
type Claims struct {
	jwt.Claims
	Name     string `json:"name,omitempty"`
	Room     string `json:"room,omitempty"`
	Spectate bool   `json:"spectate,omitempty"`
	// Returning is set if it is a pass.
	Returning bool `json:"-"`
}

// Tokens checks a site's tokens, and the passes that it gives in return. It is safe for concurrent use.
type Tokens struct {
	site       Site
	keys       *keySet
	algorithms []jose.SignatureAlgorithm
	passKey    []byte
}

// Validate says what is wrong with the settings.
func (s Site) Validate() error {
	switch {
	case s.Secret != "" && len(s.Secret) < leastSecretBytes:
		return fmt.Errorf("the login secret has %d bytes, and could be guessed from any token: use %d or more, as from `openssl rand -base64 32`", len(s.Secret), leastSecretBytes)
	case s.KeysURL != "":
		return checkKeysURL(s.KeysURL)
	case s.Secret == "" && s.Audience != "":
		return errors.New("an audience is for a site's tokens: set --login-secret or --login-keys too")
	}
	return nil
}

// NewTokens returns a checker. Problems with the key set go to advise.
func NewTokens(site Site, key Key, advise func(message string, args ...any)) *Tokens {
	t := &Tokens{site: site, passKey: []byte(key.Blind("pass", site.Secret+site.KeysURL))}
	if t.site.Audience = cmp.Or(site.Audience, "hindsight"); site.Secret != "" {
		t.algorithms = append(t.algorithms, jose.HS256)
	}
	if site.KeysURL != "" {
		t.keys, t.algorithms = &keySet{url: site.KeysURL, advise: advise}, append(t.algorithms, publicAlgorithms...)
	}
	return t
}

// IsSiteToken tells a JWT from the token of an account's session.
func IsSiteToken(token string) bool { return strings.Contains(token, ".") }

func badToken(format string, args ...any) *proto.Error {
	return proto.RefusalOf(proto.BadToken, "server.bad-token", fmt.Sprintf(format, args...))
}

var errExpired = proto.Refusal(proto.TokenExpired, "server.token-expired")

// Check returns a token's claims, or why it is refused.
func (t *Tokens) Check(now time.Time, text string) (c Claims, _ *proto.Error) {
	token, err := jwt.ParseSigned(text, append([]jose.SignatureAlgorithm{jose.HS256}, publicAlgorithms...))
	unexpected, _ := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err)
	switch {
	case len(t.algorithms) == 0:
		return c, badToken("this server takes none, since it has neither --login-secret nor --login-keys")
	case unexpected != nil:
		return c, badToken("its algorithm is %.20q, and this server takes %v", unexpected.Got, t.algorithms)
	case err != nil:
		return c, badToken("it is not a signed JWT")
	}
	c.Returning = token.Headers[0].ExtraHeaders[jose.HeaderType] == passType
	keys, refusal := t.keysFor(now, token.Headers[0], c.Returning)
	if refusal != nil {
		return c, refusal
	}
	if !slices.ContainsFunc(keys, func(key any) bool { return token.Claims(key) == nil }) {
		return c, badToken("its signature is not by a key that this server knows")
	}
	if token.UnsafeClaimsWithoutVerification(&c) != nil {
		return c, badToken("a claim has the wrong type: sub, name and room are strings, exp is a number, and spectate true or false")
	}
	return c, c.check(now, t.site.Audience)
}

func (t *Tokens) keysFor(now time.Time, header jose.Header, isPass bool) ([]any, *proto.Error) {
	switch algorithm := jose.SignatureAlgorithm(header.Algorithm); {
	case isPass:
		return []any{t.passKey}, nil
	case !slices.Contains(t.algorithms, algorithm):
		return nil, badToken("its algorithm is %q, and this server takes %v", algorithm, t.algorithms)
	case algorithm == jose.HS256:
		return []any{[]byte(t.site.Secret)}, nil
	}
	return t.keys.matching(now, header)
}

func (c *Claims) check(now time.Time, audience string) *proto.Error {
	const clockError = time.Minute
	switch {
	case !c.Audience.Contains(audience):
		return badToken("its audience (aud) is not %q", audience)
	case c.Expiry == nil:
		return badToken("it has no expiry (exp)")
	case !now.Before(c.Expiry.Time()):
		return errExpired
	case c.NotBefore != nil && now.Add(clockError).Before(c.NotBefore.Time()):
		return badToken("it is not valid yet (nbf)")
	case c.Subject == "":
		return badToken("it has no subject (sub)")
	case max(len(c.Subject), len(c.Room)) > maxClaimBytes || strings.Contains(c.Subject+c.Room, "\x00"):
		return badToken("its sub or its room has over %d bytes, or a NUL", maxClaimBytes)
	}
	return nil
}

// Pass returns a token with which a member can come back to their room.
func (t *Tokens) Pass(now time.Time, c Claims) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: t.passKey}, new(jose.SignerOptions).WithType(passType))
	if err != nil {
		return "", err
	}
	c.Claims, c.Name = jwt.Claims{Subject: c.Subject, Audience: jwt.Audience{t.site.Audience}, Expiry: jwt.NewNumericDate(now.Add(passLife))}, ""
	return jwt.Signed(signer).Claims(c).Serialize()
}
