// Package auth decides who a player is: it cleans names, and is the server's half
// of SCRAM-SHA-256.
package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/xdg-go/scram"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Iterations is the cost of the slow hash for new passwords. Clients pay it.
const Iterations = 600_000

// ErrMalformed means that a client's message was not SCRAM.
var ErrMalformed = errors.New("malformed SCRAM message")

// Salt draws a salt.
func Salt() []byte {
	salt := make([]byte, proto.SaltBytes)
	rand.Read(salt)
	return salt
}

// Logins checks passwords against a store.
type Logins struct {
	store      *store.Store
	iterations int
	decoyKey   []byte
}

// NewLogins returns a checker. Unknown names are challenged with salts from a lasting key, and with the given
// iterations, which should be those of most accounts.
func NewLogins(s *store.Store, decoyKey []byte, iterations int) *Logins {
	return &Logins{store: s, iterations: iterations, decoyKey: decoyKey}
}

// Login is an exchange that awaits the client's proof.
type Login struct {
	// Account has ID 0 if there is no such account.
	Account      store.Account
	conversation *scram.ServerConversation
}

// Begin answers a client-first-message. An unknown name gets a challenge like any
// other, with a salt that never changes, and no proof passes it.
func (l *Logins) Begin(clientFirst string) (login *Login, serverFirst string, err error) {
	login = &Login{}
	var storeErr error
	server, err := scram.SHA256.NewServer(func(name string) (scram.StoredCredentials, error) {
		login.Account, storeErr = l.lookUp(name)
		v := login.Account.Verifier
		return scram.StoredCredentials{
			KeyFactors: scram.KeyFactors{Salt: string(v.Salt), Iters: v.Iterations},
			StoredKey:  v.StoredKey, ServerKey: v.ServerKey,
		}, storeErr
	})
	if err != nil {
		return nil, "", err
	}
	login.conversation = server.NewConversation()
	serverFirst, err = login.conversation.Step(clientFirst)
	if err != nil && storeErr == nil {
		err = fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return login, serverFirst, err
}

func (l *Logins) lookUp(text string) (store.Account, error) {
	name, _ := ParseName(text) // A bad name has the empty key, which no account has.
	account, err := l.store.Account(name.Key)
	if !errors.Is(err, store.ErrNotFound) {
		return account, err
	}
	mac := hmac.New(sha256.New, l.decoyKey)
	mac.Write([]byte(name.Key))
	noPreimage := make([]byte, sha256.Size)
	return store.Account{Key: name.Key, Verifier: store.Verifier{
		Salt: mac.Sum(nil)[:proto.SaltBytes], Iterations: l.iterations, StoredKey: noPreimage, ServerKey: noPreimage,
	}}, nil
}

// Finish checks a client-final-message.
func (l *Login) Finish(clientFinal string) (serverFinal string, ok bool) {
	serverFinal, err := l.conversation.Step(clientFinal)
	return serverFinal, err == nil && l.conversation.Valid() && l.Account.ID != 0
}
