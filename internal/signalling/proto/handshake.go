package proto

import (
	"crypto/hmac"
	"crypto/sha256"
)

const (
	// App opens every connection. It spells "HIND".
	App = 0x48494e44
	// Version rises when old clients and new servers can no longer talk.
	Version = 2
	// SaltBytes is the length of every salt.
	SaltBytes = 16
	// MinPasswordLength is for clients to enforce. The server never sees a password.
	MinPasswordLength = 8
)

// Hello is a client's first message.
type Hello struct {
	App     uint32 `json:"app"`
	Version int    `json:"version"`
}

// Challenge answers Hello.
type Challenge struct {
	Salt   []byte `json:"salt"`
	Policy Policy `json:"policy"`
	// HeartbeatMS is the longest that the server stays silent.
	HeartbeatMS int `json:"heartbeatMs"`
}

// Policy is what the host has decided.
type Policy struct {
	// Secret is set if the server admits only those who know its secret.
	Secret       bool `json:"secret"`
	Guests       bool `json:"guests"`
	Registration bool `json:"registration"`
	// MembersOnly is set if it admits only those with a site's token.
	MembersOnly bool `json:"membersOnly,omitempty"`
	// RelayOnly forbids direct links, so that players don't learn each other's
	// addresses.
	RelayOnly bool `json:"relayOnly"`
}

// Answer shows that a client knows a secret, without giving it away.
type Answer struct {
	Salt  []byte `json:"salt"`
	Proof []byte `json:"proof"`
}

// Purpose keeps the proof of one secret from serving for another.
type Purpose string

// The two secrets that a server may have.
const (
	ToConnect Purpose = "hindsight connect"
	ToOperate Purpose = "hindsight operate"
)

// Prove answers a challenge.
func Prove(purpose Purpose, secret string, serverSalt, clientSalt []byte) *Answer {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose))
	mac.Write(serverSalt)
	mac.Write(clientSalt)
	return &Answer{Salt: clientSalt, Proof: mac.Sum(nil)}
}

// Proves reports whether a answers a challenge. A nil Answer does not.
func (a *Answer) Proves(purpose Purpose, secret string, serverSalt []byte) bool {
	return a != nil && len(a.Salt) == SaltBytes &&
		hmac.Equal(a.Proof, Prove(purpose, secret, serverSalt, a.Salt).Proof)
}
