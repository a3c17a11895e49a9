package scram

import (
	"context"
	"errors"
	"strings"
	"testing"

	library "github.com/xdg-go/scram"
)

// The example of RFC 7677, section 3.
const (
	rfcNonce       = "rOprNGfwEbeRWgbNEkqO"
	rfcNonces      = "r=" + rfcNonce + "%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0"
	rfcServerFirst = rfcNonces + ",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096"
	rfcClientFinal = "c=biws," + rfcNonces + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="
	rfcServerFinal = "v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4="
)

func rfcLogin() *Login { return &Login{Name: "user", Password: "pencil", Nonce: rfcNonce} }

func TestRFC7677Example(t *testing.T) {
	login := rfcLogin()
	if got := login.First(); got != "n,,n=user,r="+rfcNonce {
		t.Errorf("first = %q", got)
	}
	if login.Verify("v=") == nil {
		t.Error("a server that skips the challenge is believed")
	}
	if got, err := login.Final(t.Context(), rfcServerFirst); got != rfcClientFinal {
		t.Errorf("final = %q, %v", got, err)
	}
	if err := login.Verify(rfcServerFinal); err != nil {
		t.Error(err)
	}
	if login.Verify(strings.Replace(rfcServerFinal, "6", "7", 1)) == nil {
		t.Error("a wrong signature is believed")
	}
}

// The library derives the stored keys itself, with its own SASLprep.
func TestAgainstTheServersLibrary(t *testing.T) {
	for name, password := range map[string]string{
		"a,b=c": "plain", "Zoë": "cafe\u0301\u00a0I\u00adX \u2168\u1680", "long": strings.Repeat("x", 200),
	} {
		theirs, err := library.SHA256.NewClient(name, password, "")
		if err != nil {
			t.Fatal(err)
		}
		stored, err := theirs.GetStoredCredentialsWithError(library.KeyFactors{Salt: "salt", Iters: 5000})
		if err != nil {
			t.Fatal(err)
		}
		server, _ := library.SHA256.NewServer(func(string) (library.StoredCredentials, error) { return stored, nil })
		conversation, login := server.NewConversation(), Login{Name: name, Password: password, Nonce: "nonce"}
		serverFirst, err1 := conversation.Step(login.First())
		final, err2 := login.Final(t.Context(), serverFirst)
		serverFinal, err3 := conversation.Step(final)
		if err := errors.Join(err1, err2, err3, login.Verify(serverFinal)); err != nil || conversation.Username() != name {
			t.Errorf("%q logged in as %q: %v", name, conversation.Username(), err)
		}
	}
}

func TestBadChallengesAreRefused(t *testing.T) {
	for old, with := range map[string]string{
		"i=4096": "i=4095", ",i=4096": "", "=4096": "=99999999", "s=W": "s=!", "r=rO": "r=xO", "r=": "m=ext,r=",
		rfcNonces: "r=" + rfcNonce,
	} {
		challenge := strings.Replace(rfcServerFirst, old, with, 1)
		if _, err := rfcLogin().Final(t.Context(), challenge); !errors.Is(err, ErrServer) {
			t.Errorf("%q: %v", challenge, err)
		}
	}
}

func TestDeriveCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Derive(ctx, "pencil", nil, MaxIterations); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzChallenge(f *testing.F) {
	f.Add(rfcServerFirst)
	f.Fuzz(func(t *testing.T, challenge string) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel() // A challenge that passes goes no further than the slow hash.
		_, err := rfcLogin().Final(ctx, challenge)
		if !errors.Is(err, ErrServer) && !strings.HasPrefix(challenge, "r="+rfcNonce) {
			t.Errorf("%q passed without our nonce", challenge)
		}
	})
}
