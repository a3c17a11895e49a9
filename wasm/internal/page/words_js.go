package page

import (
	"syscall/js"
)

// speaker has the page make the words. That has the player's catalogue, and the browser's plural rules.
type speaker struct{ page js.Value }

func (s speaker) Language() string { return s.page.Get("language").String() }

func (s speaker) Translate(text string) string { return s.page.Call("translate", text).String() }

func (s speaker) Say(key string, args map[string]any) string {
	return s.page.Call("say", key, toJSON(args)).String()
}
