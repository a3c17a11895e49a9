package room

import (
	"fmt"
	"hash/crc32"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
)

// GameKey returns what two members' games must share: the value of proto.Join.Game.
// The server keeps members with different keys apart, so no message carries a version.
func GameKey[S, I any](g netcode.Game[S, I]) (string, error) {
	rules, err := compile(g)
	if err != nil {
		return "", err
	}
	g = g.WithDefaults()
	return fmt.Sprintf("%s p%d %dHz %d-%d i%d s%d l%08x r%08x", g.ID, message.Version, g.TickRate, g.MinPlayers, g.MaxPlayers,
		rules.Input.Size(), rules.StateKey, lobbySum(g), rules.Fingerprint()), nil
}

// lobbySum hashes all that decides which of a lobby's messages are valid. It leaves out
// words and pictures, so that builds in different languages meet.
func lobbySum[S, I any](g netcode.Game[S, I]) uint32 {
	l, text := g.Lobby, fmt.Append(nil, g.HasComputer())
	if g.DropIn {
		text = fmt.Appendln(text, "drop-in")
	}
	if g.Saves || g.Progress.Version > 0 {
		text = fmt.Appendln(text, g.Saves, g.Progress.Version)
	}
	for _, s := range l.Settings {
		text = fmt.Appendln(text, "setting", len(s.Options))
	}
	for _, c := range l.Choices {
		text = fmt.Appendln(text, "choice", max(c.Max, 1), c.Budget)
		for _, option := range c.Options {
			text = fmt.Appendln(text, option.Cost)
		}
	}
	if t := l.Table; t != nil {
		text = fmt.Appendln(text, "table", t.Width, t.Height, len(t.Kinds), len(t.Layout), len(t.Reserved), t.Deck.Count)
	}
	return crc32.ChecksumIEEE(text)
}
