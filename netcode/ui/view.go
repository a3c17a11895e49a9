package ui

import "github.com/hindsight-netplay/hindsight/netcode"

// View is everything that a room's menus show. Texts made by the room are whole
// sentences, in a page's language or else in English. Names and chat are users' text.
type View struct {
	Phase Phase  `json:"phase"`
	Room  string `json:"room"`
	// Me is this member's ID.
	Me int `json:"me"`
	// Members lists the players in seat order, then the spectators.
	Members []Member `json:"members"`
	// Online reports whether the server is reachable. A match goes on without it.
	Online bool `json:"online"`
	// Locked rooms admit nobody new.
	Locked bool `json:"locked"`
	// Public rooms are listed for strangers. CanPublish is set if the server has such a list.
	Public     bool `json:"public"`
	CanPublish bool `json:"canPublish"`
	// Reserved is set if the room is a site's. Its admin can't lock it, or remove anyone.
	Reserved bool `json:"reserved"`
	// Waiting says what the room waits for: in the Loading phase to get in, and
	// in the lobby to start. There and on the results, it warns a player whom strangers wait for.
	Waiting string `json:"waiting"`
	// WantsToPlay is set while this member has no seat, and takes the next that is free.
	WantsToPlay bool `json:"wantsToPlay"`
	// Choosing is set while a running match has a seat for this member, who takes it by [Ready]
	// after any [Choose]. A game without choices seats a newcomer at once.
	Choosing bool `json:"choosing"`
	// Requeue is set, after a [QuickMatch], once a stranger waits in another room. Leave this
	// one, and ask for a quick match again.
	Requeue bool `json:"requeue"`
	// Progress, if not 0, is the fraction that has come of a large state that this
	// member waits for.
	Progress float64 `json:"progress"`
	// Warning, in the Playing phase, says whose machine or connection keeps stalling
	// the match.
	Warning string `json:"warning"`

	// Saved is set in a lobby that continues a saved match. Its settings and choices can't be changed.
	Saved *Saved `json:"saved"`
	// CanSave is set while the match can be saved. SaveID is then the [Saved.ID] that its saves have.
	CanSave bool   `json:"canSave"`
	SaveID  string `json:"saveID"`
	// OtherProgressAtMs is set if the player's progress was also changed elsewhere, as in another tab. It says
	// when the older of the two was written, in milliseconds since 1970. That is kept until they choose.
	OtherProgressAtMs int64 `json:"otherProgressAtMs"`
	// ProgressUnsent is set while the server lacks an account's latest progress.
	ProgressUnsent bool `json:"progressUnsent"`

	// Settings has the chosen option of each of the game's settings.
	Settings []int `json:"settings"`
	// Pieces is the shared table, bottom piece first.
	Pieces   []Piece   `json:"pieces"`
	Pointers []Pointer `json:"pointers"`
	// Dragging is the ID of the piece that this member holds, or -1. It drops
	// to -1 by itself when another player won the race for the piece.
	Dragging int `json:"dragging"`

	// Chat and Notices are the latest lines, oldest first.
	Chat    []Line   `json:"chat"`
	Notices []Notice `json:"notices"`
	// NoChat is set if chat is turned off. ChatUnsent counts this member's lines that are held up.
	NoChat     bool `json:"noChat"`
	ChatUnsent int  `json:"chatUnsent"`

	// Pause is set in the Paused phase.
	Pause *Pause `json:"pause"`
	// Outcome is that of the room's latest finished match.
	Outcome *Outcome `json:"outcome"`
	// Verdict is that outcome in a few words, for this member.
	Verdict string `json:"verdict"`
	// Ruling is set for a player once the server's referee has verified that outcome.
	Ruling *Ruling `json:"ruling"`
	// ResultsUnsent counts the matches whose end the server has yet to hear of from this player.
	ResultsUnsent int `json:"resultsUnsent"`
	// FixedDelay is the input delay that the player chose, or -1 if it adapts.
	FixedDelay int `json:"fixedDelay"`
	// HasReplay and HasReport tell whether there is a replay, and a desync
	// report, to save. Outside a match, the replay is that of the Outcome.
	HasReplay bool `json:"hasReplay"`
	HasReport bool `json:"hasReport"`

	// Problem is set in the Failed phase.
	Problem *Problem `json:"problem"`
}

// Ruling is what follows from a verified result.
type Ruling struct {
	// ReplayID, if set, names the server's replay of the match, as the page's ?replay takes it.
	ReplayID string `json:"replayID"`
	// Rating is this player's, which the match has changed by RatingChange. It is 0 if the match is not rated.
	Rating       int `json:"rating"`
	RatingChange int `json:"ratingChange"`
}

// Saved describes a saved match.
type Saved struct {
	// ID is the same for all saves of one match, however often it is continued.
	ID string `json:"id"`
	// Frame is how far it had come.
	Frame netcode.Tick `json:"frame"`
	// Names has who played each seat. That of a seat which nobody has had is empty.
	Names []string `json:"names"`
}

// Member is a player, a computer player or a spectator.
type Member struct {
	// ID lasts as long as the member is in the room. It is negative for a
	// computer player.
	ID int `json:"id"`
	// Local is 0, or the number of a further player at the machine of the member with that ID.
	Local int    `json:"local"`
	Name  string `json:"name"`
	// Account is set if the name is that of a logged-in account.
	Account bool `json:"account"`
	// Seat is -1 for a spectator.
	Seat     int  `json:"seat"`
	Admin    bool `json:"admin"`
	Computer bool `json:"computer"`
	Ready    bool `json:"ready"`
	// Interrupted is set while nothing is heard from the player, and Away once
	// the others have gone on without them.
	Interrupted bool `json:"interrupted"`
	Away        bool `json:"away"`
	// Competes is set while the player is in a match that they began. They can't be kicked then.
	Competes bool `json:"competes"`
	// Muted is set if this member has muted them.
	Muted bool `json:"muted"`
	// Wins is the running score across rematches.
	Wins int `json:"wins"`
	// Choices has the picks for each of the game's choices.
	Choices [][]int `json:"choices"`
	// WantsStop is set if the player asks to stop the match. WantsSeat is the
	// seat that they ask to swap into, or -1.
	WantsStop bool `json:"wantsStop"`
	WantsSeat int  `json:"wantsSeat"`
}

// Piece is a piece of the shared table as this member sees it.
type Piece struct {
	ID int `json:"id"`
	// Kind is an index into the table's kinds, or -1 while face down.
	Kind int `json:"kind"`
	X    int `json:"x"`
	Y    int `json:"y"`
	// Holder is the ID of the member who is dragging it, or 0.
	Holder int `json:"holder"`
}

// Pointer is where another member points on the table.
type Pointer struct {
	Member int `json:"member"`
	X      int `json:"x"`
	Y      int `json:"y"`
}

// Line is a line of chat. Number rises with each.
type Line struct {
	Number int    `json:"number"`
	Member int    `json:"member"`
	Name   string `json:"name"`
	Text   string `json:"text"`
	// Old is set if it was written before this member came, or came back.
	Old bool `json:"old"`
}

// Notice tells of something that happened, such as who changed a setting.
// Number rises by one with each.
type Notice struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Table is set if it is about this member's own move at the shared table.
	Table bool `json:"table"`
}

// Pause says why a match stands still.
type Pause struct {
	Text string `json:"text"`
	// CanResume is set if the match waits only for a [Resume] command.
	CanResume bool `json:"canResume"`
	// CanStop is set if it waits for players who may come back, and a [Stop] command would claim
	// the win by forfeit. That is once they have had ten seconds.
	CanStop bool `json:"canStop"`
	// Starting is set for a player while the match counts down, which [PauseMatch] can stop.
	Starting bool `json:"starting"`
	// Seconds, if not zero, counts down to the end of the wait.
	Seconds int `json:"seconds"`
}

// Outcome is a finished match.
type Outcome struct {
	// Match tells the matches of a room apart.
	Match int `json:"match"`
	// Frames is the frame on which everyone stopped, and Checksum that of the
	// state there.
	Frames   netcode.Tick `json:"frames"`
	Checksum string       `json:"checksum"`
	// Stopped is set if the players agreed to stop before the rules ended it.
	Stopped bool `json:"stopped"`
	// Abandoned is set along with it if the match could not be played out, as when the game crashed.
	Abandoned bool `json:"abandoned,omitzero"`
	// Forfeit is set if the last player won because the others had conceded or gone.
	Forfeit bool `json:"forfeit,omitzero"`
	// Continued is set if the match went on from a save.
	Continued bool `json:"continued,omitzero"`
	// Cooperative and Headline are those of the game's [netcode.Result].
	Cooperative bool   `json:"cooperative,omitzero"`
	Headline    string `json:"headline,omitzero"`
	// Players is in seat order.
	Players []Standing `json:"players"`
}

// Standing is how one seat did.
type Standing struct {
	// Member and Local are those of the [Member] who played it last. Member is 0 if nobody did.
	Member int    `json:"member"`
	Local  int    `json:"local,omitzero"`
	Name   string `json:"name"`
	Won    bool   `json:"won"`
	Score  int    `json:"score"`
	Team   string `json:"team,omitzero"`
}

// Problem is a failure that ended this member's stay in a room, or prevented it.
type Problem struct { //nolint:errname // It is first of all a part of the View.
	// Code is a stable name for the cause, such as "no-room". docs/page.md lists
	// the codes to rely on.
	Code string `json:"code"`
	// Text names the cause and the next step.
	Text string `json:"text"`
}

// Error returns the text.
func (p *Problem) Error() string { return p.Text }
