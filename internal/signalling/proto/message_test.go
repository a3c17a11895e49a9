package proto

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	peer  = Peer{ID: 1, Life: 2}
	stamp = Stamp{Round: 3, Number: 4, Admin: 1}
	term  = Term{Stamp: stamp, Seats: []Peer{peer}, Playing: true}
	busy  = &Error{Code: Limited, Text: "t", Retry: true}
	one   = []byte{1}
)

const (
	peerJSON  = `{"id":1,"life":2}`
	stampJSON = `{"round":3,"number":4,"admin":1}`
	termJSON  = `{"round":3,"number":4,"admin":1,"seats":[` + peerJSON + `],"playing":true}`
	busyJSON  = `{"code":"limit","text":"t","retry":true}`
)

// encodings pins every field on the wire. Games that were built long ago rely on
// it, and no other test would notice a change, since both ends share this package.
var encodings = map[string]Message{
	`{"hello":{"app":1212763716,"version":2}}`: {Hello: &Hello{App, Version}},
	`{"challenge":{"salt":"AQ==","policy":{"secret":true,"guests":true,"registration":true,"relayOnly":true},"heartbeatMs":5}}`: {
		Challenge: &Challenge{one, Policy{Secret: true, Guests: true, Registration: true, RelayOnly: true}, 5},
	},
	`{"answer":{"salt":"AQ==","proof":"Ag=="}}`: {Answer: &Answer{one, []byte{2}}},
	`{"welcome":true}`:                          {Welcome: true},

	`{"request":{"do":"guest","name":"n","token":"t","scram":"s","storedKey":"AQ==","serverKey":"Ag==","answer":{"salt":"AQ==","proof":"AQ=="}}}`: {
		Request: &Request{Do: Guest, Name: "n", Token: "t", SCRAM: "s", StoredKey: one, ServerKey: []byte{2}, Answer: &Answer{one, one}},
	},
	`{"request":{"do":"ban","room":"r","member":1,"subject":"s"}}`: {Request: &Request{Do: Ban, Room: "r", Member: 1, Subject: "s"}},
	`{"reply":{"salt":"AQ==","iterations":5,"scram":"s","identity":{"name":"n","account":true,"operator":true,"token":"t"}}}`: {
		Reply: &Reply{Salt: one, Iterations: 5, SCRAM: "s", Identity: &Identity{Name: "n", Account: true, Operator: true, Token: "t"}},
	},
	`{"reply":{"refusal":` + busyJSON + `}}`: {Reply: &Reply{Refusal: busy}},
	`{"warning":` + busyJSON + `}`:           {Warning: busy},
	`{"error":` + busyJSON + `}`:             {Live: Live{Error: busy}},

	`{"join":{"room":"r","game":"g","token":"t","life":2,"key":"AQ==","device":"d","build":"b","direct":true,"spectates":true,"rename":true,"again":true,"quick":true,"needs":3,"patient":true}}`: {Live: Live{Join: &Join{"r", "g", "t", 2, one, "d", "b", true, true, true, true, true, 3, true}}},
	`{"joined":{"code":"c","id":1,"lists":true,"reserved":true,"noChat":true,"ticket":"AQ=="}}`:                                                                                                   {Live: Live{Joined: &Joined{"c", 1, true, true, true, one}}},
	`{"ice":{"servers":[{"urls":["u"],"username":"n","credential":"c"}]}}`:                                                                                                                        {Live: Live{ICE: &ICE{[]ICEServer{{[]string{"u"}, "n", "c"}}}}},
	`{"room":{"members":[{"id":1,"life":2,"name":"n","account":true,"online":true,"holds":true}],"term":` + termJSON + `,"locked":true,"public":true,"removed":[3]}}`: {
		Live: Live{Room: &Room{[]Member{{Peer: peer, Name: "n", Account: true, Online: true, Holds: true}}, term, true, true, []ID{3}}},
	},
	`{"report":{"term":` + termJSON + `,"side":[1],"backs":2,"visitor":true}}`: {Live: Live{Report: &Report{&term, []ID{1}, 2, true, false}}},
	`{"claim":{"base":` + stampJSON + `,"term":` + termJSON + `,"electorates":[[` + peerJSON + `]]}}`: {
		Live: Live{Claim: &Claim{stamp, term, [][]Peer{{peer}}}},
	},
	`{"filing":{"number":1,"own":{"ticket":"AQ==","body":"AQ==","signature":"AQ=="},"result":"AQ==","attends":true,"tickets":["AQ=="],"piece":{"offset":2,"data":"AQ=="}}}`: {
		Live: Live{Filing: &Filing{1, Signed{one, one, one}, one, nil, true, [][]byte{one}, &Piece{2, one}}},
	},
	`{"receipt":{"number":1,"closed":true,"disputed":true,"ruling":{"replay":"r","ratings":{"1":{"rating":2,"change":3}}},"wants":4}}`: {Live: Live{Receipt: &Receipt{1, true, true, nil, &Ruling{"r", map[ID]*Rating{1: {2, 3}}}, new(4)}}},
	`{"roll":{"refereed":true,"passes":[{"id":1,"key":"AQ==","ticket":"AQ=="}]}}`:                                                      {Live: Live{Roll: &Roll{true, []Pass{{1, one, one}}}}},
	`{"shown":{"sent":1,"packet":"AQ==","appeals":true,"term":` + stampJSON + `,"from":` + peerJSON + `}}`:                             {Live: Live{Shown: &Shown{Show{1, one, true}, stamp, peer}}},
	`{"idle":true}`: {Live: Live{Idle: new(true)}},
	`{"mute":{"member":1,"on":true,"report":true,"lines":["l"]}}`: {Live: Live{Mute: &Mute{1, true, true, []string{"l"}}}},
	`{"stored":7}`: {Live: Live{Stored: 7}},
	"\x05\x00\x00\x01\x02\x00\x00\x00\x03rows":        {Live: Live{Journal: &Journal{258, 3, []byte("rows")}}},
	`{"grant":` + stampJSON + `}`:                     {Live: Live{Grant: &stamp}},
	`{"signal":{"peer":` + peerJSON + `,"data":"d"}}`: {Live: Live{Signal: &Signal{peer, "d"}}},

	`{"probe":true}`:                                 {Live: Live{Probe: true}},
	`{"lock":false}`:                                 {Live: Live{Lock: new(false)}},
	`{"public":false}`:                               {Live: Live{Public: new(false)}},
	`{"seating":{"players":1,"free":2}}`:             {Live: Live{Seating: &Seating{Players: 1, Free: 2}}},
	`{"request":{"do":"rooms","game":"g","page":1}}`: {Request: &Request{Do: Rooms, Game: "g", Page: 1}},
	`{"reply":{"roomList":{"rooms":[{"code":"c","admin":"h","players":1,"free":2,"playing":true,"canJoin":true,"canWatch":true,"pingMs":9}],"pages":3}}}`: {
		Reply: &Reply{RoomList: &RoomList{[]Listing{{"c", "h", Seating{Players: 1, Free: 2}, true, true, true, 9}}, 3}},
	},
	`{"seek":false}`:   {Live: Live{Seek: new(false)}},
	`{"requeue":true}`: {Live: Live{Requeue: true}},
	`{"error":{"code":"banned","text":"t","key":"k","detail":"d","expels":true}}`: {Live: Live{Error: &Error{Banned, "t", "k", "d", false, true}}},
	`{"kick":1}`:     {Live: Live{Kick: 1}},
	`{"fetch":true}`: {Live: Live{Fetch: true}},
	`{"leave":true}`: {Live: Live{Leave: true}},

	"\x00":                   {Ping: true},
	"\x01":                   {Pong: true},
	"\x02\x00\x00\x01\x02ab": {Live: Live{Relay: &Relay{Peer: 258, Data: []byte("ab")}}},
	"\x03\x01\x00\x00\x40\x02\x00\x00\x40\x00ab": {Chunk: &Chunk{Share: true, Total: 16386, Offset: 16384, Data: []byte("ab")}},
	"\x04": {Ack: true},
}

func TestEncodings(t *testing.T) {
	for want, m := range encodings {
		data, isBinary := m.Append(nil)
		if string(data) != want || isBinary != (want[0] != '{') {
			t.Errorf("encoded as %q, want %q", data, want)
		}
		if got, err := Decode(data, isBinary); err != nil || !reflect.DeepEqual(got, m) {
			t.Errorf("%q decodes as %+v, %v", data, got, err)
		}
	}
}

func TestVerbsAndCodesKeepTheirSpelling(t *testing.T) {
	for want, words := range map[string]any{
		"[guest register resume login verify finalize password logout delete elevate attest inspect close-room kick ban unban]": []Verb{
			Guest, Register, Resume, Login, Verify, Finalize, Password, Logout, Delete, Elevate, Attest, Inspect, CloseRoom, KickOut, Ban, Unban,
		},
		"[bad-message limit timeout restarting server-fault unreachable secret-needed bad-password]": []Code{
			BadMessage, Limited, TimedOut, Restarting, ServerFault, Unreachable, SecretNeeded, BadPassword,
		},
		"[bad-origin wrong-secret login-needed wrong-login session-ended bad-name name-taken not-allowed banned]": []Code{
			BadOrigin, WrongSecret, LoginNeeded, WrongLogin, SessionEnded, BadName, NameTaken, NotAllowed, Banned,
		},
		"[no-room room-full room-locked room-closed other-version replaced stale-token kicked]": []Code{
			NoRoom, RoomFull, RoomLocked, RoomClosed, OtherGame, Replaced, StaleToken, Kicked,
		},
	} {
		if got := fmt.Sprint(words); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// The expected proof is from another implementation of HMAC, and is in the docs.
func TestProve(t *testing.T) {
	serverSalt, clientSalt := bytes.Repeat([]byte{1}, SaltBytes), bytes.Repeat([]byte{2}, SaltBytes)
	answer := Prove(ToConnect, "open sesame", serverSalt, clientSalt)
	if got := hex.EncodeToString(answer.Proof); got != "faa30d345257342c1cc7f8a660307608633dca403c609f7978c0a5b79fff8e7a" {
		t.Error(got)
	}
	if !answer.Proves(ToConnect, "open sesame", serverSalt) || answer.Proves(ToOperate, "open sesame", serverSalt) {
		t.Error("a proof must serve its own purpose, and no other")
	}
}

func FuzzDecode(f *testing.F) {
	for data := range encodings {
		f.Add([]byte(data), data[0] != '{')
	}
	f.Fuzz(func(t *testing.T, data []byte, isBinary bool) {
		m, err := Decode(data, isBinary)
		if err != nil {
			return
		}
		again, againBinary := m.Append(nil)
		if _, err := Decode(again, againBinary); err != nil || isBinary && !bytes.Equal(again, data) {
			t.Errorf("%q became %q: %v", data, again, err)
		}
		if m.Chunk != nil {
			if s, _ := new(Assembler).Add(m.Chunk, true); s != nil && len(s.Data) != int(m.Chunk.Total) {
				t.Errorf("%q makes a snapshot of %d bytes", data, len(s.Data))
			}
		}
	})
}

// However adding, sending and acknowledging interleave, snapshots arrive whole and
// in order, and the latest of each kind arrives.
func TestSnapshotsCrossInChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			splitter       Splitter
			assembler      Assembler
			inFlight       []*Chunk
			added, arrived []*Snapshot
		)
		deliver := func() {
			for chunk := splitter.Next(); chunk != nil; chunk = splitter.Next() {
				inFlight = append(inFlight, chunk)
			}
			if len(inFlight) > ChunkWindow || len(splitter.Held()) > 3 {
				t.Fatalf("%d chunks in flight, %d snapshots held", len(inFlight), len(splitter.Held()))
			}
			if len(inFlight) == 0 {
				return
			}
			s, err := assembler.Add(inFlight[0], true)
			if err != nil {
				t.Fatal(err)
			}
			if inFlight = inFlight[1:]; s != nil {
				arrived = append(arrived, s)
			}
			splitter.Ack()
		}
		sizes := rapid.SampledFrom([]int{0, 1, ChunkBytes, ChunkBytes + 1, 3 * ChunkBytes, 11*ChunkBytes - 1})
		for i := range rapid.IntRange(1, 8).Draw(t, "snapshots") {
			added = append(added, &Snapshot{rapid.Bool().Draw(t, "share"), bytes.Repeat([]byte{byte(i)}, sizes.Draw(t, "size"))})
			splitter.Add(added[i])
			for range rapid.IntRange(0, 4).Draw(t, "deliveries") {
				deliver()
			}
		}
		for len(inFlight)+len(splitter.Held()) > 0 {
			deliver()
		}

		for i, s := range slices.Backward(added) {
			last := len(arrived) - 1
			if last >= 0 && arrived[last].Share == s.Share && bytes.Equal(arrived[last].Data, s.Data) {
				arrived = arrived[:last]
			} else if !slices.ContainsFunc(added[i+1:], func(later *Snapshot) bool { return later.Share == s.Share }) {
				t.Fatalf("snapshot %d was lost", i)
			}
		}
		if len(arrived) > 0 {
			t.Fatal("a snapshot arrived changed or out of order")
		}
	})
}

func TestAssemblerSkipsWithoutMemory(t *testing.T) {
	var a Assembler
	first, last := &Chunk{Total: ChunkBytes + 1, Data: make([]byte, ChunkBytes)}, &Chunk{Total: ChunkBytes + 1, Offset: ChunkBytes, Data: []byte{1}}
	allocs := testing.AllocsPerRun(1, func() {
		for _, c := range []*Chunk{first, last} {
			if s, err := a.Add(c, c == last); s != nil || err != nil {
				t.Errorf("got %v, %v", s, err)
			}
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
	if _, err := a.Add(last, true); err == nil {
		t.Error("a chunk out of order was taken")
	}
}
