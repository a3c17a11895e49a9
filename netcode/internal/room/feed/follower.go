package feed

import (
	"cmp"
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// adminLost is how long a follower stays with a silent admin.
	adminLost = 3 * time.Second
	// helloAgain is how long a follower may be out of step before it starts over.
	helloAgain = 3 * time.Second
	// strayFrames is how long a follower's checksums may differ from the admin's.
	// For less than that, the admin may be the one in need of repair.
	strayFrames = 120
)

// Follower finds the admin and keeps in step with it, while this member has no seat.
type Follower struct {
	roster  *roster.Roster
	me      *membership.Standing
	members *membership.Membership
	matches *match.Keeper
	// greeted is when this member said hello, and inStep when it last had the admin's term.
	greeted, inStep time.Duration
}

// NewFollower returns one that follows nobody yet.
func NewFollower(ro *roster.Roster, members *membership.Membership, matches *match.Keeper) *Follower {
	return &Follower{roster: ro, me: members.Standing(), members: members, matches: matches}
}

// Run follows the best admin, or with none takes its place. It fails, with the reason, if
// the link to the admin has been closed for good.
func (f *Follower) Run() error {
	followed := f.me.Followed()
	if admin := cmp.Or(followed, f.roster.OtherAdmin()); admin != nil {
		if reason, closed := admin.Link.Closed(); closed {
			return errors.New(reason)
		}
	}
	if f.me.Welcomed() && followed.Beacon().Term == f.me.Term().Stamp {
		f.inStep = f.roster.Now()
	}
	switch best := f.bestAdmin(); {
	case best == nil && followed == nil:
		f.members.Found()
	case best == nil && f.me.Role() == membership.Candidate && f.me.HeldFor() < helloAgain:
		// The admin may have installed this member before it went. Its successor knows.
	case best == nil:
		f.members.StartOver()
	case best != followed || f.outOfStep():
		f.greeted, f.inStep = f.roster.Now(), f.roster.Now()
		f.members.Greet(best)
	}
	return nil
}

// bestAdmin returns the one to follow: the server's, or else that of the newest term.
func (f *Follower) bestAdmin() (best *roster.Peer) {
	followed := f.me.Followed()
	if admin := f.roster.OtherAdmin(); admin != nil && admin.ActsAsAdmin() && f.roster.Heard(admin) {
		// One that is held may be stuck on the small side of a split, unless it is seating this member.
		if !admin.Beacon().Held || admin == followed && f.me.ReadyForSeat() {
			return admin
		}
	}
	for _, p := range f.roster.Others() {
		staying := p == followed && !p.Departed() && p.Link.Silence() < adminLost
		// A link that has just been taken up counts as heard, so only a fresh beacon shows that one is there.
		reachable := staying || p.Link.Active() && f.roster.Heard(p) && f.roster.Since(p.Beacon().At) < adminLost
		newest := best == nil || p.Beacon().Term.Compare(best.Beacon().Term) > 0
		if p.ActsAsAdmin() && reachable && newest {
			best = p
		}
	}
	return best
}

// outOfStep reports whether this follower's term or match has long differed from the admin's.
func (f *Follower) outOfStep() bool {
	if f.roster.Since(f.inStep) > helloAgain {
		return true
	}
	return f.matches.InStep() && strays(f.matches.Latest()) && f.roster.Since(f.greeted) > helloAgain
}

func strays(m *match.Match) bool { return m.Confirmed()-m.Agreed() > m.Frames(strayFrames) }

// Receive takes a message that an admin sends its followers.
func (f *Follower) Receive(in membership.Incoming) error {
	switch fromFollowed := in.From == f.me.Followed(); {
	case in.Kind == message.Welcome:
		return membership.Decode(in, f.onWelcome)
	case in.Kind == message.Feed:
		return membership.Decode(in, f.onFeed)
	case in.Kind == message.Dismissed && fromFollowed:
		f.members.StartOver()
	case in.Kind == message.Snapshot && fromFollowed:
		if err := f.takeSnapshot(in); err != nil {
			f.roster.Notices.AddError(notice.AdminCopyRefused, err)
			f.members.LoseStep() // It tries again in a while.
		}
	}
	return nil
}

func (f *Follower) onWelcome(in membership.Incoming, t *term.Term) error {
	err := f.me.Check(t)
	if err == nil {
		f.members.Follow(in.From, t)
	}
	return err
}

func (f *Follower) takeSnapshot(in membership.Incoming) error {
	snap, err := f.matches.ParseSnapshot(in.Blob)
	if err != nil || snap.Term.Admin != in.From.ID {
		return err
	}
	// A member that has promised keeps the session that its promise spoke of.
	if f.members.Follow(in.From, snap.Term); !f.me.Term().IsOfMatch(snap.Term.Match.Seed) || f.me.Role().Held() {
		return nil
	}
	return f.matches.Restore(snap)
}

func (f *Follower) onFeed(in membership.Incoming, body *message.FeedBody) error {
	if in.From == f.me.Admin() && !f.matches.TakeFeed(body, in.Blob) {
		f.inStep = f.roster.Now() - helloAgain // It starts over at once.
		f.members.LoseStep()
	}
	return nil
}
