//go:build !js

package desktop

import (
	"cmp"
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/entry"
)

// home is a game's folder among the user's settings, with their progress and saved matches.
type home[S, I any] struct {
	game     netcode.Game[S, I]
	dir      string
	progress peer.Store
}

func findHome[S, I any](game netcode.Game[S, I], e job.Entry) (h home[S, I], err error) {
	if !game.Saves && game.Progress.Version == 0 {
		return home[S, I]{game: game}, nil
	}
	settings, err := os.UserConfigDir()
	dir := filepath.Join(settings, "hindsight", "game-"+url.QueryEscape(proto.Series(game.ID)))
	return home[S, I]{game, dir, entry.FolderIn(filepath.Join(dir, "progress"), e)}, err
}

func (h home[S, I]) loadProgress(ctx context.Context, e job.Entry) ([]byte, error) {
	token, err := entry.Login(ctx, e)
	if err != nil {
		return nil, err
	}
	return peer.LoadProgress(ctx, h.game, e.URL, peer.Options{Secret: e.Secret, AccountToken: token, Progress: h.progress})
}

func (h home[S, I]) savePath(match string) string {
	return filepath.Join(h.dir, filepath.Base(match)+".save")
}

// save returns what to tell the player.
func (h home[S, I]) save(room *peer.Peer[S, I]) string {
	path := h.savePath(room.View().SaveID)
	data, err := room.Save()
	if err == nil {
		err = cmp.Or(os.MkdirAll(h.dir, 0o700), job.WriteFile(path, data, 0o600))
	}
	if err != nil {
		return words.Say("desktop.not-saved", "detail", err.Error())
	}
	return words.Say("desktop.saved", "path", path)
}

// saves returns those that this build can continue, the latest first.
func (h home[S, I]) saves() (saves []ui.Saved) {
	var files []fs.FileInfo
	entries, _ := os.ReadDir(h.dir)
	for _, e := range entries {
		if file, err := e.Info(); err == nil && filepath.Ext(e.Name()) == ".save" {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(h.dir, file.Name()))
		if saved, err := peer.DescribeSave(h.game, data); err == nil {
			saves = append(saves, *saved)
		}
	}
	return saves
}
