package table

// level is a piece's height in the pile: the digits, in base 256, of a fraction
// between 0 and 1. With no trailing zeros, levels compare as strings do.
type level string

const (
	// The authority spreads the levels out again once one is longer than
	// tidyDigits, which takes hundreds of grabs.
	tidyDigits = 3
	maxDigits  = 8
)

// firstLevel returns the level of the i-th piece from the bottom of a tidy pile.
func firstLevel(i int) level { return level([]byte{byte(i + 1)}) }

// above returns a short level that is higher than l. Should that be too long it
// returns l, and leaves the order to the generation.
func (l level) above() level {
	for i := range len(l) {
		if l[i] != 0xff {
			return l[:i] + level([]byte{l[i] + 1})
		}
	}
	if len(l) == maxDigits {
		return l
	}
	return l + "\x01"
}

func (l level) valid() bool { return len(l) > 0 && len(l) <= maxDigits && l[len(l)-1] != 0 }
