package negotiate

// Ready is a barrier: each side says once that it is ready, and both go on when
// both have. Its value is its state.
type Ready uint8

// The states of Ready.
const (
	NotReady Ready = iota
	LocalReady
	RemoteReady
	BothReady
)

// Local records this side's decision, and reports whether to send it.
func (r *Ready) Local() (send bool) {
	send = *r&LocalReady == 0
	*r |= LocalReady
	return send
}

// Receive records the other side's decision.
func (r *Ready) Receive() error {
	if r.Heard() {
		return unexpected(KindReady, "Ready", *r)
	}
	*r |= RemoteReady
	return nil
}

// Heard reports whether the other side is ready.
func (r *Ready) Heard() bool { return *r&RemoteReady != 0 }
