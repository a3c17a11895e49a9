// Package words is the catalogue of all that a player reads. Code names a sentence by its key, and gives its arguments.
// A program has one player, and so one language: English, unless its page speaks for it.
//
// In a sentence, {name} stands for an argument. One that depends on a number has a form for each of its language's
// plural categories, of which the argument n picks one.
package words

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// English is the catalogue, as JSON.
//
//go:embed en.json
var English []byte

// Catalogue has a string for each key, or an object of plural forms.
type Catalogue map[string]any

var english = sync.OnceValue(func() (c Catalogue) {
	_ = json.Unmarshal(English, &c) // A test reads it.
	return c
})

// A Speaker makes words in the player's language.
type Speaker interface {
	// Say takes arguments that are strings, ints, or lists of strings.
	Say(key string, args map[string]any) string
	Translate(text string) string
	Language() string
}

var speaker Speaker = inEnglish{}

// Use replaces the speaker. It must come before anything is said.
func Use(s Speaker) { speaker = s }

// Language returns the player's, as a tag of BCP 47.
func Language() string { return speaker.Language() }

// Translate returns a text of the game's own in that language, if the game has said how it goes.
func Translate(text string) string { return speaker.Translate(text) }

// Say returns a sentence. args has names and values in turn.
func Say(key string, args ...any) string {
	named := map[string]any{}
	for i := 0; i+1 < len(args); i += 2 {
		named[fmt.Sprint(args[i])] = args[i+1]
	}
	return speaker.Say(key, named)
}

// Has reports whether this release knows a key.
func Has(key string) bool { return english()[key] != nil }

type refusal struct {
	key  string
	args []any
}

func (r *refusal) Error() string { return Say(r.key, r.args...) }

// Error returns an error that says a sentence.
func Error(key string, args ...any) error { return &refusal{key, args} }

// Sentence gives an error a capital and a full stop, if it lacks them.
func Sentence(err error) string {
	text := err.Error()
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".。", last) {
		text += "."
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

type inEnglish struct{}

func (inEnglish) Language() string             { return "en" }
func (inEnglish) Translate(text string) string { return text }

func (inEnglish) Say(key string, args map[string]any) string {
	entry := english()[key]
	if forms, plural := entry.(map[string]any); plural {
		if entry = forms["other"]; args["n"] == 1 {
			entry = forms["one"]
		}
	}
	var pairs []string
	for name, value := range args {
		if list, isList := value.([]string); isList {
			value = strings.Join(list, " and ")
		}
		pairs = append(pairs, "{"+name+"}", fmt.Sprint(value))
	}
	text, _ := entry.(string)
	return strings.NewReplacer(pairs...).Replace(cmp.Or(text, key))
}
