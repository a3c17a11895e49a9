package scram

import "syscall/js"

func normalize(s string) string {
	return js.Global().Call("Object", s).Call("normalize", "NFKC").String()
}

// breathe lets the browser run its event loop once. It posts a message because a
// timer would take a second in a hidden tab.
func breathe() {
	done := make(chan struct{})
	resume := js.FuncOf(func(js.Value, []js.Value) any {
		close(done)
		return nil
	})
	defer resume.Release()
	channel := js.Global().Get("MessageChannel").New()
	channel.Get("port1").Set("onmessage", resume)
	channel.Get("port2").Call("postMessage", nil)
	<-done
	channel.Get("port1").Call("close")
}
