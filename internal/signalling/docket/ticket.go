package docket

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// TicketLife is how long a statement can be delivered. A match's ID is remembered for as long
// after its verdict, so that no late statement opens it again.
const TicketLife = 30 * 24 * time.Hour

// Ticket is the server's note to itself of who has joined a room.
type Ticket struct {
	Entrant
	// Room is its code, or a site's name for it. Game is its game's ID, and Rules the RulesOf its build.
	Room  string `json:"room"`
	Game  string `json:"game"`
	Rules string `json:"rules"`
	// Key checks the member's signatures, and Holder tells its own socket from a courier's.
	Key    []byte `json:"key"`
	Holder []byte `json:"holder"`
	// Issued is in seconds since 1970.
	Issued int64 `json:"issued"`
}

// Notary seals tickets, and opens filings. It is safe for concurrent use.
type Notary struct {
	secret []byte
	cipher cipher.AEAD
}

// NewNotary returns one that every server with the same secret agrees with.
func NewNotary(secret []byte) *Notary {
	n := &Notary{secret: secret}
	block, _ := aes.NewCipher(n.sum("ticket key", "")) // It has 32 bytes.
	n.cipher, _ = cipher.NewGCM(block)
	return n
}

func (n *Notary) sum(purpose, text string) []byte {
	mac := hmac.New(sha256.New, n.secret)
	mac.Write([]byte(purpose + "\x00" + text))
	return mac.Sum(nil)
}

func (n *Notary) holder(token string) []byte { return n.sum("holder", token)[:16] }

// Issue returns the ticket for a join. It is encrypted, since the other players get it, and
// keep it where a stranger's page may read it.
func (n *Notary) Issue(now time.Time, room string, e Entrant, join proto.Join) []byte {
	plain, _ := json.Marshal(Ticket{e, room, proto.GameID(join.Game), RulesOf(join.Game), join.Key, n.holder(join.Token), now.Unix()}) // It is plain data.
	nonce := n.sum("nonce", string(plain))[:n.cipher.NonceSize()]
	return n.cipher.Seal(nonce, nonce, plain, nil)
}

// A Deposition is a statement, and who is said to have made it.
type Deposition struct {
	Ticket
	*proto.Statement
	signed proto.Signed
}

func (n *Notary) open(now time.Time, s proto.Signed) (d Deposition, ok bool) {
	d.Statement, d.signed = s.Read(), s
	d.Ticket, ok = n.openTicket(now, s.Ticket)
	return d, ok && d.Statement != nil
}

func (n *Notary) openTicket(now time.Time, sealed []byte) (t Ticket, ok bool) {
	size := n.cipher.NonceSize()
	if len(sealed) < size {
		return t, false
	}
	plain, err := n.cipher.Open(nil, sealed[:size], sealed[size:], nil)
	return t, err == nil && json.Unmarshal(plain, &t) == nil && now.Sub(time.Unix(t.Issued, 0)) < TicketLife
}

// RulesOf returns a short name for a proto.Join.Game.
func RulesOf(game string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(game))) }

// Filing is a proto.Filing that has been opened.
type Filing struct {
	// ID is the match's, and that of its result.
	ID string
	// Attends is set if the sender is in the match, behind the socket that this came by.
	Attends bool

	own     Deposition
	others  []Deposition
	tickets []Ticket
	result  proto.Result
	piece   *proto.Piece
}

// Shown returns what the sender's room should pass on to the other players, or nil.
func (f *Filing) Shown() *proto.Shown {
	if !f.Attends || f.own.Show == nil || f.piece != nil {
		return nil
	}
	return &proto.Shown{Show: *f.own.Show, Term: f.own.Term}
}

// Open reads a filing from a socket that has joined with a token, or with "" has not. It returns
// nil for one that is malformed, too old, or from another server.
func (n *Notary) Open(now time.Time, sent *proto.Filing, token string) *Filing {
	own, ok := n.open(now, sent.Own)
	f := &Filing{own: own, piece: sent.Piece}
	if !ok || max(len(sent.Others), len(sent.Tickets)) > proto.MaxOthers || !hmac.Equal(own.Sum, proto.ResultSum(sent.Result)) {
		return nil
	}
	if json.Unmarshal(sent.Result, &f.result) != nil || !f.result.Valid() || f.result.MatchID != own.MatchID || !sent.Own.IsBy(own.Key) {
		return nil
	}
	f.ID = "res_" + hex.EncodeToString(n.sum("match", fmt.Sprint(own.Room, own.MatchID, own.Starters, own.DropIn))[:16])
	f.Attends = sent.Attends && hmac.Equal(own.Holder, n.holder(token))
	for _, s := range sent.Others {
		if d, ok := n.open(now, s); ok && d.Room == own.Room && d.SameMatch(own.Statement) {
			f.others = append(f.others, d)
		}
	}
	for _, sealed := range sent.Tickets {
		if t, ok := n.openTicket(now, sealed); ok && t.Room == own.Room {
			f.tickets = append(f.tickets, t)
		}
	}
	return f
}
