package headless

import (
	"encoding/json"
	"fmt"
	"io"
)

// printer ignores failures to write: a job goes on when its reader has gone.
type printer struct {
	out, log io.Writer
	json     bool
}

func (p printer) object(v any) {
	encoder := json.NewEncoder(p.out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
}

// result prints v for programs, or else text for people.
func (p printer) result(v any, text string) {
	if p.json {
		p.object(v)
		return
	}
	_, _ = fmt.Fprintln(p.out, text)
}

// aside prints what is not the result: for programs under a key, or else in the log.
func (p printer) aside(key, text string) {
	if p.json {
		p.object(map[string]string{key: text})
		return
	}
	_, _ = fmt.Fprintln(p.log, text)
}
