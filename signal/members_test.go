package signal

import (
	"database/sql"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

var siteLogin = Login{Secret: strings.Repeat("k", 32)}

type claims = map[string]any

func tokenOf(t testing.TB, subject string, more claims) string {
	all := claims{"sub": subject, "name": subject, "aud": "hindsight", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, more)
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(siteLogin.Secret)}, nil))(t)
	return must(jwt.Signed(signer).Claims(all).Serialize())(t)
}

// member passes the authentication stage with a site's token.
func (s *site) member(code, subject string, more claims) *player {
	s.t.Helper()
	p := s.dial(code)
	must(p.Resume(s.t.Context(), tokenOf(s.t, subject, more)))(s.t)
	return p
}

func TestMembersNameIsTheSitesAlone(t *testing.T) {
	s := start(t, Config{Login: siteLogin})
	squatter := s.register("Dora")
	carol := s.member("", "1", claims{"name": "Carol"}).enter()
	s.member(carol.code, "2", claims{"name": "Dora"}).enter()
	outsider, earlier := s.dial(carol.code), s.dial(carol.code)
	must(earlier.Resume(t.Context(), squatter.Token))(t)
	earlier.enter()
	wantCode(t, refusal(s.dial("").Register(t.Context(), "carol", password)), proto.NameTaken)
	if _, err := outsider.Guest(t.Context(), "Carol"); err != nil {
		must(outsider.Guest(t.Context(), ""))(t)
	}
	outsider.enter()
	room := carol.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 4 })
	for i, m := range room.Members {
		if isSites := m.Name == "Carol" || m.Name == "Dora"; isSites != (i < 2) {
			t.Errorf("member %d is called %q", m.ID, m.Name)
		}
	}
	for _, verb := range []proto.Verb{proto.Password, proto.Delete} {
		if refusal(carol.Ask(t.Context(), proto.Request{Do: verb})) == nil {
			t.Errorf("a member may %s", verb)
		}
	}
	if log := strings.Join(s.log.Lines(), "\n"); strings.Contains(log, "eyJ") {
		t.Errorf("the log has a token:\n%s", log)
	}
}

func TestMembersOnlyAdmitsNobodyElse(t *testing.T) {
	dir := t.TempDir()
	before := start(t, Config{DataDir: dir})
	old := before.register("Old")
	testenv.Check(t, before.Close())
	s := start(t, Config{DataDir: dir, Login: siteLogin, MembersOnly: true})
	code := s.member("", "1", nil).enter().code
	wantCode(t, refusal(s.dial(code).Guest(t.Context(), "")), proto.LoginNeeded)
	if refusal(s.dial(code).Register(t.Context(), "New", password)) == nil {
		t.Error("someone has registered")
	}
	p := s.dial(code)
	_, err := p.Resume(t.Context(), old.Token)
	if err == nil {
		err = p.turnedAway()
	}
	wantCode(t, err, proto.LoginNeeded)
}

func TestPassLeadsOnlyBackIntoItsRoom(t *testing.T) {
	s := start(t, Config{Login: siteLogin})
	ann := s.dial("")
	pass := must(ann.Resume(t.Context(), tokenOf(t, "1", nil)))(t).Token
	ann.enter()
	wantCode(t, refusal(s.dial("").Resume(t.Context(), tokenOf(t, "1", claims{"exp": time.Now().Unix() - 1}))), proto.TokenExpired)

	back, elsewhere := s.dial(ann.code), s.dial("")
	must(back.Resume(t.Context(), pass))(t)
	back.join = ann.join
	if back.join.Again = true; back.enter().peer != ann.peer {
		t.Errorf("%v has come back as %v", ann.peer, back.peer)
	}
	must(elsewhere.Resume(t.Context(), pass))(t)
	wantCode(t, elsewhere.turnedAway(), proto.SessionEnded)
}

func TestSitesRoomIsForItsClaimAlone(t *testing.T) {
	s := start(t, Config{Login: siteLogin})
	oneRoomForEachClaim(s, s)
}

func sitesRoomsSpanNodes(v service) {
	v.config.Login = siteLogin
	oneRoomForEachClaim(v.pair())
}

func oneRoomForEachClaim(a, b *site) {
	t, final := a.t, claims{"room": "The final, ½"}
	ann, bob := a.member("", "1", final), b.member("", "2", final)
	for _, p := range []*player{ann, bob} { // at once
		p.Send(proto.Live{Join: &p.join})
	}
	joined := func(m proto.Live) bool { return m.Joined != nil }
	code := ann.await(joined).Joined.Code
	if other := bob.await(joined).Joined; other.Code != code || !other.Reserved {
		t.Errorf("one is in %s, and the other in %+v", code, other)
	}
	if b.member(code, "3", claims{"room": "Another"}).enter().code == code {
		t.Error("another claim leads there too")
	}
	for _, outsider := range []*player{b.guest(code), a.member(code, "4", nil)} {
		if outsider.turnedAway() == nil {
			t.Error("an outsider is not turned away")
		}
	}
	watcher := b.member("", "5", claims{"room": final["room"], "spectate": true}).enter()
	watcher.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 3 && r.Members[2].Spectator })
}

func TestQuickMatchPrefersANearRating(t *testing.T) {
	s := start(t, Config{DataDir: t.TempDir(), Login: siteLogin})
	seek := func(subject string, rating int) string {
		p := s.member("", subject, nil)
		s.rate(subject, rating)
		p.join.Quick, p.join.Patient = true, true
		return p.enter().code
	}
	master, novice := seek("master", 9000), seek("novice", 1000)
	if master == novice || seek("pupil", 1100) != novice || seek("rival", 8900) != master {
		t.Error("they are not paired by their ratings")
	}
}

// rate gives a member a rating.
func (s *site) rate(subject string, rating int) {
	db := must(sql.Open("sqlite", filepath.Join(s.config.DataDir, store.File)+"?_pragma=busy_timeout(5000)"))(s.t)
	defer db.Close()
	must(db.ExecContext(s.t.Context(), "INSERT INTO ratings SELECT id, 'test', $2, 1, $2, 50, 0.06, 0 FROM accounts WHERE subject = $1", subject, rating))(s.t)
}
