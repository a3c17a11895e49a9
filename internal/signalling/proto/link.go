package proto

import (
	"crypto/rand"
	"io"
	"strings"
	"unicode"
)

// A room code has 12 symbols, which is 50 bits. The alphabet leaves out one of
// each pair that looks alike (0 and O, 5 and S) and most that rhyme (B, D, P).
const (
	codeAlphabet = "ACFHJKMQRTWXY34679"
	codeSymbols  = 12
	codeGroup    = 4
)

// NewCode draws a room code, such as "ACFH-JKMQ-RTWX".
func NewCode() string { return CodeFrom(rand.Reader) }

// CodeFrom returns the one that an endless stream of bytes leads to.
func CodeFrom(source io.Reader) string {
	const unbiased = 256 / len(codeAlphabet) * len(codeAlphabet)
	symbols := make([]byte, 0, codeSymbols)
	for len(symbols) < codeSymbols {
		var b [1]byte
		_, _ = source.Read(b[:])
		if int(b[0]) < unbiased {
			symbols = append(symbols, codeAlphabet[int(b[0])%len(codeAlphabet)])
		}
	}
	return grouped(string(symbols))
}

func grouped(s string) string {
	return s[:codeGroup] + "-" + s[codeGroup:2*codeGroup] + "-" + s[2*codeGroup:]
}

// ParseCode returns a room code in the form that [NewCode] gives it. Letter case,
// spaces and punctuation don't count. The error is an [*Error].
func ParseCode(text string) (string, error) {
	symbols := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, strings.ReplaceAll(narrow(text), "%20", " "))
	for _, r := range symbols {
		if !strings.ContainsRune(codeAlphabet, r) {
			return "", RefusalOf(NoRoom, "link.symbol", string(r))
		}
	}
	if len(symbols) != codeSymbols {
		return "", Refusal(NoRoom, "link.length")
	}
	return grouped(symbols), nil
}

// Link is an invite, or one half of it.
type Link struct {
	// Server is the URL of the page's folder. It ends in a slash.
	Server string
	Room   string
}

// ParseLink reads what a person typed or pasted: a room code, a server's URL, or a whole
// invite, also with words around it and as chat programs change it. The error is an [*Error].
func ParseLink(text string) (link Link, err error) {
	address, fragment := splitLink(strings.Replace(strings.Trim(narrow(text), wrapping), "%23", "#", 1))
	if address != "" {
		if link.Server, err = serverURL(address); err != nil {
			return Link{}, err
		}
	}
	if fragment != "" || address == "" {
		if link.Room, err = codeIn(fragment); err != nil {
			return Link{}, err
		}
	}
	return link, nil
}

// narrow turns what a Japanese or Chinese keyboard types into ASCII.
func narrow(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case r == 'ー':
			return '-'
		case r == '\u3000':
			return ' '
		}
		return r
	}, text)
}

// wrapping is what people and programs put around a link.
const wrapping = " \t\r\n\u00a0\ufeff<>\"'()"

// splitLink returns the URL in a text, and the part that should hold the code.
func splitLink(text string) (address, fragment string) {
	if before, after, found := strings.Cut(text, "#"); found {
		if address = before[strings.LastIndexAny(before, " \t\r\n<(")+1:]; !looksLikeURL(address) && spelledCode(after) != "" {
			address = "" // It is a word, as in "room#ACFH-JKMQ-RTWX".
		} else if !strings.Contains(address, "://") {
			address = before
		}
		return address, after
	}
	if _, query, _ := strings.Cut(text, "?"); strings.Contains(text, "://") {
		return text, spelledCode(query)
	}
	if _, err := codeIn(text); err != nil && looksLikeURL(text) {
		return text, ""
	}
	return "", text
}

func looksLikeURL(text string) bool {
	return strings.ContainsAny(text, ":/.") || strings.EqualFold(text, "localhost")
}

// codeIn finds the code in a fragment, which a host page or a chat program may have added to.
func codeIn(fragment string) (string, error) {
	if code := spelledCode(fragment); code != "" {
		return code, nil
	}
	bare, _, _ := strings.Cut(fragment, "?")
	return ParseCode(bare[strings.LastIndexByte(bare, '=')+1:])
}

// spelledCode returns the first word of a text that is written as [NewCode] writes them, or "".
func spelledCode(text string) string {
	// Dots and underscores are part of a word, so that no host name is taken for a code.
	apart := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
	}
	for word := range strings.FieldsFuncSeq(text, apart) {
		if code, err := ParseCode(word); err == nil && strings.EqualFold(code, strings.Trim(word, "-._")) {
			return code
		}
	}
	return ""
}

// serverURL does without net/url, which the browser would have to download.
func serverURL(address string) (string, error) {
	address, _, _ = strings.Cut(address, "?")
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		scheme, rest = "http", address
	}
	scheme = strings.Replace(strings.ToLower(scheme), "ws", "http", 1)
	host, path, _ := strings.Cut(rest, "/")
	if scheme != "http" && scheme != "https" || host == "" || strings.ContainsFunc(rest, unicode.IsSpace) {
		return "", Refusal(Unreachable, "link.not-one")
	}
	if strings.HasSuffix(path, ".html") {
		path = path[:strings.LastIndexByte(path, '/')+1]
	}
	return scheme + "://" + strings.TrimRight(strings.ToLower(host)+"/"+path, "/") + "/", nil
}

// String returns the invite.
func (l Link) String() string {
	if l.Room == "" {
		return l.Server
	}
	return l.Server + "#" + l.Room
}

// Socket returns the URL of the server's WebSocket. It names no room, since proxies log URLs.
func (l Link) Socket() string { return "ws" + strings.TrimPrefix(l.Server, "http") + "ws" }
