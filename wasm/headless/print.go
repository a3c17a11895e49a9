package headless

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/hindsight-netplay/hindsight/wasm/internal/cost"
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

// cost prints to the log, since times differ from run to run and the result does not.
func (p printer) cost(r cost.Report) {
	if p.json {
		printer{out: p.log}.object(map[string]cost.Report{"cost": r})
		return
	}
	for _, row := range r.Rows() {
		_, _ = fmt.Fprintf(p.log, "%-20s%s\n", row[0], row[1])
	}
}
