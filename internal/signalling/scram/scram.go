// Package scram is the client's half of SCRAM-SHA-256 (RFC 5802, RFC 7677).
//
// A library would bring Unicode tables into the browser's download, and would
// freeze the page for as long as the slow hash takes.
package scram

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"
)

// A server may ask for no fewer rounds than RFC 7677 allows, and for no more
// than a phone can do while someone waits.
const (
	MinIterations = 4096
	MaxIterations = 10_000_000
)

// ErrServer means that the server broke the protocol, or does not know the account.
var ErrServer = errors.New("scram: the server's answer is not valid")

// Keys are what a password and a salt come to. A server keeps Stored and Server.
type Keys struct {
	Client, Stored, Server []byte
}

// Derive runs the slow hash. In a browser it lets the page run meanwhile, so it
// must not be called from a JavaScript callback.
func Derive(ctx context.Context, password string, salt []byte, iterations int) (Keys, error) {
	if iterations < MinIterations || iterations > MaxIterations {
		return Keys{}, ErrServer
	}
	// This is PBKDF2 for one block. crypto/pbkdf2 cannot be interrupted.
	const roundsPerBreath = 2048
	prf := hmac.New(sha256.New, []byte(Prepare(password)))
	prf.Write(salt)
	prf.Write([]byte{0, 0, 0, 1})
	u := prf.Sum(nil)
	salted := append([]byte(nil), u...)
	for round := 1; round < iterations; round++ {
		prf.Reset()
		prf.Write(u)
		u = prf.Sum(u[:0])
		subtle.XORBytes(salted, salted, u)
		if round%roundsPerBreath == 0 {
			if err := ctx.Err(); err != nil {
				return Keys{}, err
			}
			breathe()
		}
	}
	client := sign(salted, "Client Key")
	stored := sha256.Sum256(client)
	return Keys{Client: client, Stored: stored[:], Server: sign(salted, "Server Key")}, nil
}

// Prepare applies the mapping and normalization of SASLprep (RFC 4013), so that
// a password is the same from every keyboard. It prohibits nothing.
func Prepare(password string) string {
	return normalize(strings.Map(func(r rune) rune {
		switch {
		case r == 0x1680: // The one space that normalization leaves.
			return ' '
		case r == 0xad, r == 0x34f, r == 0x1806, 0x180b <= r && r <= 0x180d, 0x200b <= r && r <= 0x200d,
			r == 0x2060, 0xfe00 <= r && r <= 0xfe0f, r == 0xfeff:
			return -1
		}
		return r
	}, password))
}

// Login is one exchange: First, Final, Verify.
type Login struct {
	Name, Password string
	// Nonce is fresh, printable and without commas.
	Nonce string

	serverSignature []byte
}

// First returns the client-first-message.
func (l *Login) First() string { return "n,," + l.firstBare() }

func (l *Login) firstBare() string {
	name := strings.ReplaceAll(strings.ReplaceAll(l.Name, "=", "=3D"), ",", "=2C")
	return "n=" + name + ",r=" + l.Nonce
}

// Final answers the server-first-message. It runs [Derive].
func (l *Login) Final(ctx context.Context, serverFirst string) (string, error) {
	fields := strings.Split(serverFirst, ",")
	if len(fields) < 3 {
		return "", ErrServer
	}
	added, ours := strings.CutPrefix(fields[0], "r="+l.Nonce)
	salt64, hasSalt := strings.CutPrefix(fields[1], "s=")
	count, hasCount := strings.CutPrefix(fields[2], "i=")
	salt, saltErr := base64.StdEncoding.DecodeString(salt64)
	iterations, countErr := strconv.Atoi(count)
	if !ours || added == "" || !hasSalt || !hasCount || saltErr != nil || countErr != nil {
		return "", ErrServer
	}
	keys, err := Derive(ctx, l.Password, salt, iterations)
	if err != nil {
		return "", err
	}
	final := "c=biws," + fields[0]
	transcript := l.firstBare() + "," + serverFirst + "," + final
	proof := sign(keys.Stored, transcript)
	subtle.XORBytes(proof, proof, keys.Client)
	l.serverSignature = sign(keys.Server, transcript)
	return final + ",p=" + base64.StdEncoding.EncodeToString(proof), nil
}

// Verify checks the server-final-message, which shows that the server knows the
// account too.
func (l *Login) Verify(serverFinal string) error {
	got, _, _ := strings.Cut(serverFinal, ",")
	want := "v=" + base64.StdEncoding.EncodeToString(l.serverSignature)
	if l.serverSignature == nil || !hmac.Equal([]byte(got), []byte(want)) {
		return ErrServer
	}
	return nil
}

func sign(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}
