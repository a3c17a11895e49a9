package rtc

import (
	"encoding/json"
	"errors"
)

// signal is what the two ends of a link tell each other through the server.
// One field besides Attempt is set.
//
// The member with the lower ID makes every offer, so offers never cross. The
// other one knocks when it wants one.
type signal struct {
	// Attempt numbers the offerer's peer connections, so that the late signals
	// of one are not taken for those of the next.
	Attempt   uint32 `json:"attempt,omitempty"`
	Knock     bool   `json:"knock,omitempty"`
	Offer     string `json:"offer,omitempty"`
	Answer    string `json:"answer,omitempty"`
	Candidate string `json:"candidate,omitempty"`
}

const maxSignalBytes = 16 << 10

func (s signal) encode() string {
	data, _ := json.Marshal(s) // Strings and numbers always encode.
	return string(data)
}

func parseSignal(data string) (signal, error) {
	if len(data) > maxSignalBytes {
		return signal{}, errors.New("the signal is too long")
	}
	var s signal
	if err := json.Unmarshal([]byte(data), &s); err != nil {
		return signal{}, err
	}
	// This covers the empty candidate with which Firefox ends its list.
	if !s.Knock && (s.Attempt == 0 || s.Offer+s.Answer+s.Candidate == "") {
		return signal{}, errors.New("the signal is empty")
	}
	return s, nil
}
