package auth

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// guestMark follows the name of a guest who chose that of an account.
const guestMark = " (guest)"

// Name is a player's name.
type Name struct {
	Display string
	// Key is the same for names that differ only in letter case, Unicode form,
	// spacing or invisible characters.
	Key string
}

// ParseName cleans a name by the rules for nicknames in RFC 8266. It drops any
// guest's mark, which is the server's to add.
func ParseName(text string) (Name, *proto.Error) {
	if !utf8.ValidString(text) {
		return Name{}, badName("server.name-unshown")
	}
	text = strings.Join(strings.Fields(norm.NFKC.String(withoutNeedless(text))), " ")
	for n := len(text) - len(guestMark); n > 0 && strings.EqualFold(text[n:], guestMark); n -= len(guestMark) {
		text = text[:n]
	}
	plain, err := precis.Nickname.String(strings.Map(visible, text))
	switch {
	case text == "":
		return Name{}, badName("server.name-empty")
	case err != nil:
		return Name{}, badName("server.name-unshown")
	case utf8.RuneCountInString(plain) > proto.MaxNameRunes:
		return Name{}, badName("server.name-long")
	case mixesAlphabets(plain):
		return Name{}, badName("server.name-mixed")
	}
	return Name{Display: text, Key: keyOf(plain)}, nil
}

// AsGuest returns the name with a mark that no account's name can end in.
func (n Name) AsGuest() string { return n.Display + guestMark }

func badName(key string) *proto.Error { return proto.Refusal(proto.BadName, key) }

func visible(r rune) rune {
	const brailleBlank = 0x2800
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) || r == brailleBlank {
		return -1
	}
	return r
}

// shaped are the scripts whose spelling needs joiners or variation selectors.
var shaped = []*unicode.RangeTable{
	unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Han, unicode.Myanmar, unicode.Khmer,
	unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya,
	unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala,
}

// withoutNeedless drops every invisible character but those that a letter of such a script, or an emoji, can take.
func withoutNeedless(text string) string {
	const flag, firstTag, lastTag, maxTags = '🏴', 0xE0020, 0xE007F, 7
	var marks, tags int
	return strings.Map(func(r rune) rune {
		switch {
		case visible(r) == r && unicode.In(r, unicode.So, unicode.Sk):
			if marks, tags = 2, 0; r == flag {
				tags = maxTags
			}
		case visible(r) == r:
			joins := unicode.In(r, shaped...) || marks > 0 && unicode.Is(unicode.Mn, r)
			if marks, tags = 0, 0; joins {
				marks = 1
			}
		case marks > 0 && unicode.In(r, unicode.Join_Control, unicode.Variation_Selector):
			marks--
		case tags > 0 && r >= firstTag && r <= lastTag:
			tags--
		default:
			return -1
		}
		return r
	}, text)
}

// SiteName makes a name of any that a site has given.
func SiteName(text string) Name {
	const cut = "…"
	text = strings.Join(strings.FieldsFunc(withoutNeedless(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if runes := []rune(cmp.Or(text, "Member")); len(runes) > proto.MaxNameRunes {
		text = string(runes[:proto.MaxNameRunes-1]) + cut
	} else {
		text = string(runes)
	}
	return Name{Display: text, Key: keyOf(strings.Map(visible, norm.NFKC.String(text)))}
}

func keyOf(plain string) string { return norm.NFKC.String(cases.Fold().String(plain)) }

// mixesAlphabets catches the usual way to copy a name: one letter swapped for its
// twin in another alphabet.
func mixesAlphabets(name string) bool {
	for word := range strings.FieldsSeq(name) {
		used := 0
		for _, alphabet := range []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic} {
			if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(alphabet, r) }) {
				used++
			}
		}
		if used > 1 {
			return true
		}
	}
	return false
}

var (
	adjectives = strings.Fields(`Amber Bold Brave Bright Brisk Calm Clever Cosmic Daring Eager Fancy Gentle Golden
		Happy Jolly Keen Lively Lucky Lunar Merry Mighty Nimble Noble Plucky Polar Proud Quick Quiet Rapid Silver
		Sly Solar Steady Sunny Swift Tidy Vivid Wily Witty Zesty`)
	animals = strings.Fields(`Badger Bison Condor Crane Dingo Falcon Ferret Finch Fox Gecko Gopher Hare Heron Ibex
		Jackal Koala Lemur Llama Lynx Marten Moose Newt Ocelot Orca Otter Owl Panda Puffin Quail Raven Robin Seal
		Stoat Swan Tapir Tiger Toucan Walrus Wombat Yak`)
)

// RandomName returns a name for a guest who gave none.
func RandomName() string {
	return adjectives[rand.IntN(len(adjectives))] + " " + animals[rand.IntN(len(animals))]
}
