package page

import (
	"encoding/json"
	"errors"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// action makes a method that returns nothing.
func action(do func(args []js.Value)) method {
	return func(args []js.Value) any {
		do(args)
		return nil
	}
}

// onlyIf makes methods return null unless a condition holds.
func onlyIf(holds func() bool, methods map[string]method) map[string]method {
	for name, call := range methods {
		methods[name] = func(args []js.Value) any {
			if !holds() {
				return nil
			}
			return call(args)
		}
	}
	return methods
}

// promise does work that may block. An error rejects it with a code and a text.
func promise(work func() (any, error)) js.Value {
	executor := js.FuncOf(func(_ js.Value, args []js.Value) any {
		resolve, reject := args[0], args[1]
		go func() {
			if value, err := work(); err != nil {
				reject.Invoke(map[string]any{"code": codeOf(err), "text": reason(err)})
			} else {
				resolve.Invoke(value)
			}
		}()
		return nil
	})
	defer executor.Release()
	return js.Global().Get("Promise").New(executor)
}

func codeOf(err error) string {
	if problem, ok := errors.AsType[*ui.Problem](err); ok {
		return problem.Code
	}
	if refusal, ok := errors.AsType[*proto.Error](err); ok {
		return string(refusal.Code)
	}
	return "failed"
}

// reason returns an error as a sentence, or "" for none.
func reason(err error) string {
	if err == nil {
		return ""
	}
	return words.Sentence(err)
}

// text returns a string property, or "" if there is none.
func text(object js.Value, name string) string {
	if value := object.Get(name); value.Type() == js.TypeString {
		return value.String()
	}
	return ""
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only plain data crosses to the page
	}
	return string(data)
}

// fromObject returns the zero value for an object of another shape.
func fromObject[T any](object js.Value) (value T) {
	var decoded T
	if json.Unmarshal([]byte(js.Global().Get("JSON").Call("stringify", object).String()), &decoded) == nil {
		value = decoded
	}
	return value
}

func toBytes(data []byte) any {
	if data == nil {
		return nil
	}
	return browser.Bytes(data)
}

func fromBytes(array js.Value) []byte {
	data := make([]byte, array.Length())
	// Go panics at an array of another frame, such as /dev passes from one player to the next.
	js.CopyBytesToGo(data, js.Global().Get("Uint8Array").New(array))
	return data
}
