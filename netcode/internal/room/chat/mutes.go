package chat

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// TurnOff hides all lines, and refuses this member's.
func (c *Chat) TurnOff(off bool) { c.off = off }

// Off reports whether chat is turned off.
func (c *Chat) Off() bool { return c.off }

// Muted reports whether a member's lines are hidden.
func (c *Chat) Muted(id proto.ID) bool { return c.muted[id] }

// SetMuted takes the player's word, or the server's memory of it.
func (c *Chat) SetMuted(m *proto.Mute) { c.muted[m.Member] = m.On }

// Mute carries out a Mute, an Unmute or a Report.
func (c *Chat) Mute(cmd ui.Command) error {
	m := &proto.Mute{Member: proto.ID(cmd.Value), On: cmd.Do != ui.Unmute, Report: cmd.Do == ui.Report}
	for _, line := range slices.Backward(c.log.lines) {
		if line.Author.ID == m.Member && len(m.Lines) < proto.ChatBatch {
			m.Lines = slices.Insert(m.Lines, 0, line.Text)
		}
	}
	if m.Member == c.roster.Self.ID || m.Lines == nil && !c.roster.Server.Knows(m.Member) {
		return words.Error("command.no-member")
	}
	if c.SetMuted(m); !m.Report {
		m.Lines = nil
	} else if !c.roster.Server.Online() {
		return words.Error("command.offline")
	}
	c.roster.Server.Send(proto.Live{Mute: m})
	return nil
}
