package turn

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"strconv"
	"strings"
	"time"
)

// Credentials returns the time-limited kind that TURN servers share, such as
// coturn with use-auth-secret: the user name is "expiry:member", and the password
// is its HMAC-SHA-1.
func Credentials(secret, member string, expires time.Time) (username, password string) {
	username = strconv.FormatInt(expires.Unix(), 10) + ":" + member
	return username, sign(secret, username)
}

func sign(secret, username string) string {
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(username))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func parseUsername(username string) (member string, expires time.Time, ok bool) {
	expiry, member, ok := strings.Cut(username, ":")
	seconds, err := strconv.ParseInt(expiry, 10, 64)
	return member, time.Unix(seconds, 0), ok && err == nil
}
