package term

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// Party is the people at one member's machine, as it wishes them to be seated.
type Party struct {
	// People starts with the member itself, and goes on with its companions by number.
	People []Person `json:"people"`
	// Chosen is set once their choices will do for dropping into a match.
	Chosen bool `json:"chosen,omitempty"`
}

// Person is one of a Party.
type Person struct {
	// Local is 0 for the member itself.
	Local int `json:"local,omitempty"`
	// Name is a companion's. If it is empty they are called after the member.
	Name string `json:"name,omitempty"`
	// Choices is what they would drop into a match with.
	Choices Choices `json:"choices"`
	// Seat is 1 more than the one that they ask for in a saved match, or 0.
	Seat int `json:"seat,omitempty"`
}

// NameBeside returns what the person is called, at the machine of a member with a name.
func (p Person) NameBeside(member string) string {
	if p.Local == 0 {
		return member
	}
	return cmp.Or(p.Name, fmt.Sprint(member, " ", p.Local+1))
}

// Choices is a player's picks, as JSON.
type Choices string

// Picks decodes choices that a room has accepted.
func (c Choices) Picks() (picks [][]int) {
	_ = json.Unmarshal([]byte(c), &picks)
	return picks
}
