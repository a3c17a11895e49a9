package proto

import (
	"strings"
	"unicode"
)

// MaxNameRunes bounds a name as a person gives it.
const MaxNameRunes = 32

// SameName reports whether two clean names differ only in letter case, or in what can't be seen.
func SameName(a, b string) bool { return strings.EqualFold(visible(a), visible(b)) }

func visible(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Join_Control, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
}
