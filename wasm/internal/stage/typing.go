package stage

import "sync"

// Typing is the text that a player types for the game. The game takes text for as long as it asks
// for it, in each call of its reader or its screen. It is safe for concurrent use.
type Typing struct {
	mu            sync.Mutex
	asked, wanted bool
	text          string
}

// Wanted reports whether the game takes text now.
func (t *Typing) Wanted() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.wanted
}

// Add passes text on, if it is wanted. Backspace is "\b" and Enter "\n".
func (t *Typing) Add(text string) {
	const maxBytes = 64 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.wanted && len(t.text)+len(text) <= maxBytes {
		t.text += text
	}
}

// Take returns what has been added since the last call.
func (t *Typing) Take() (text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	text, t.text, t.asked = t.text, "", true
	return text
}

// settle ends a call of the game's.
func (t *Typing) settle() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.wanted, t.asked = t.asked, false; !t.wanted {
		t.text = ""
	}
}
