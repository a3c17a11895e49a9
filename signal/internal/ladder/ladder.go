// Package ladder serves what a site can read by plain HTTP: a game's ladder, and the replays of verified matches.
package ladder

import (
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// A replay's path is ReplayFolder, its link, and replayEnding.
const (
	ReplayFolder = "replays/"
	replayEnding = ".replay"
)

// Links makes the addresses of replays. Its fields are signal.Config's PublicURL and ReplayPages.
type Links struct {
	Server string
	Pages  map[string]string
}

// Validate refuses a page that has no web address.
func (l Links) Validate() error {
	for _, page := range l.Pages {
		if u, err := url.Parse(page); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return fmt.Errorf("the replay page %q is not a web address: write it like https://example.com/game/", page)
		}
	}
	return nil
}

// Of returns where to fetch and to watch the replay with a link. Either may be empty.
func (l Links) Of(game, link string) (file, page string) {
	if link == "" {
		return "", ""
	}
	if u, _ := url.Parse(cmp.Or(l.Pages[proto.Series(game)], l.Pages[""])); u.Host != "" {
		query := u.Query()
		query.Set("replay", link)
		u.RawQuery = query.Encode()
		page = u.String()
	}
	return strings.TrimSuffix(l.Server, "/") + "/" + ReplayFolder + link + replayEnding, page
}

// Handler is safe for concurrent use.
type Handler struct {
	Store   *store.Store
	Monitor *monitor.Monitor
	Links   Links
	// MayRead takes a request's turn.
	MayRead  func(*http.Request) bool
	NoLadder bool
	// Secret, if set, keeps the ladder from those who don't know it.
	Secret string
}

func (h Handler) admit(w http.ResponseWriter, r *http.Request) bool {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Robots-Tag", "noindex")
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "This address can only be read.", http.StatusMethodNotAllowed)
	case !h.MayRead(r):
		w.Header().Set("Retry-After", "1")
		http.Error(w, "Your network is asking too often. Try again in a moment.", http.StatusTooManyRequests)
	default:
		return true
	}
	return false
}

// ServeReplay serves a path in ReplayFolder.
func (h Handler) ServeReplay(w http.ResponseWriter, r *http.Request, path string) {
	if !h.admit(w, r) {
		return
	}
	link := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(path, ReplayFolder), replayEnding))
	switch game, data, err := h.Store.Replays.Of(url.PathEscape(link)); {
	case errors.Is(err, store.ErrNotFound):
		http.Error(w, "There is no such replay. It may be too old: replays are kept only for a while.", http.StatusNotFound)
	case err != nil:
		http.Error(w, h.Monitor.Explain(err).Text, http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": game + replayEnding}))
		_, _ = w.Write(data)
	}
}

// ServeLadder serves the JSON of docs/ladder.md.
func (h Handler) ServeLadder(w http.ResponseWriter, r *http.Request) {
	const maxPages = 1 << 20
	if !h.admit(w, r) {
		return
	}
	query := r.URL.Query()
	game, given := proto.GameID(strings.ToValidUTF8(strings.TrimSpace(query.Get("game")), "")), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	page, err := strconv.Atoi(cmp.Or(query.Get("page"), "0"))
	switch {
	case h.NoLadder:
		http.Error(w, "This server keeps no ladder.", http.StatusNotFound)
	case h.Secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(h.Secret)) == 0:
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "This server is private. Send its secret as a bearer token.", http.StatusUnauthorized)
	case game == "" || err != nil || page < 0 || page > maxPages:
		http.Error(w, "Name a game, and any page from 0, as in ladder?game=race&page=1.", http.StatusBadRequest)
	default:
		h.writeLadder(w, game, page, query)
	}
}

func (h Handler) writeLadder(w http.ResponseWriter, game string, page int, query url.Values) {
	var account store.Account
	var err error
	if name, _ := auth.ParseName(query.Get("name")); query.Has("subject") {
		account, err = h.Store.Members.Of(strings.ReplaceAll(strings.ToValidUTF8(query.Get("subject"), ""), "\x00", ""))
	} else if name.Key != "" {
		account, err = h.Store.Account(name.Key)
	}
	var l *proto.Ladder
	if err == nil || errors.Is(err, store.ErrNotFound) {
		l, err = h.Store.Ladders.Of(game, page, account.ID)
	}
	if err != nil {
		http.Error(w, h.Monitor.Explain(err).Text, http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"game": proto.Series(game), "ratings": h.table(game, l.Ratings), "scores": h.table(game, l.Scores)})
}

// rung has the addresses of its replay, in place of the link.
type rung struct {
	proto.Rung
	ReplayFile string `json:"replayFile,omitempty"`
	ReplayPage string `json:"replayPage,omitempty"`
}

func (h Handler) table(game string, t proto.Table) map[string]any {
	linked := func(r proto.Rung) rung {
		file, page := h.Links.Of(game, r.Replay)
		r.Replay = ""
		return rung{r, file, page}
	}
	table, top := map[string]any{"players": t.Players, "own": nil}, []rung{}
	for _, r := range t.Top {
		top = append(top, linked(r))
	}
	if table["top"] = top; t.Own != nil {
		table["own"] = linked(*t.Own)
	}
	return table
}
