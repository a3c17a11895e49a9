package play

import "github.com/hindsight-netplay/hindsight/internal/words"

// Language returns the player's, as a tag such as "ja" or "pt-BR". In a desktop window it is "en".
// It is for drawing: players of one match may differ in it.
func Language() string { return words.Language() }

// Translate returns a text of the game's own in that language, as the folder look/words has it, or else unchanged.
// It is for drawing, and takes about as long as a call to JavaScript.
func Translate(text string) string { return words.Translate(text) }
