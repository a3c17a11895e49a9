package play

import (
	"cmp"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// Run plays a game until the player quits, which in a browser is never. Call it
// from main. It first checks the game, and names whatever can't work.
//
// On a desktop it reads the command line: a link to join, or a server on which
// to create a room, after flags that -help lists.
func Run[S, I any](game netcode.Game[S, I], opts Options[S, I]) error {
	if err := cmp.Or(game.Validate(), opts.validate()); err != nil {
		showRefusal(err)
		return err
	}
	return run(game.WithDefaults(), opts.staged())
}
