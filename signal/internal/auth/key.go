package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// Key is a secret that lasts as long as the database, and is the same on every node.
type Key []byte

// Blind returns a stand-in for a text that should not be stored or shown.
func (k Key) Blind(kind, text string) string {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(kind + "\x00" + text))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
