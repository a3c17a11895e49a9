package entry

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
)

// Folder is a peer.Store with a file for each record. It exists only while it has any.
type Folder string

// FolderIn returns that for an entry's server, within another. A server that does not know a report has it thrown away.
func FolderIn(parent string, e job.Entry) Folder {
	return Folder(filepath.Join(parent, fmt.Sprintf("%.8x", sha256.Sum256([]byte(Link(e).Server)))))
}

// storeOf returns the folder with an ending beside the entry's --resume file, or nil.
func storeOf(e job.Entry, ending string) peer.Store {
	if e.Resume == "" {
		return nil
	}
	return FolderIn(e.Resume+ending, e)
}

// Load implements peer.Store.
func (f Folder) Load() (records [][]byte) {
	files, _ := os.ReadDir(string(f))
	for _, file := range files {
		if data, err := os.ReadFile(filepath.Join(string(f), file.Name())); err == nil && filepath.Ext(file.Name()) == ".json" {
			records = append(records, data)
		}
	}
	return records
}

// Store implements peer.Store.
func (f Folder) Store(name string, data []byte) error {
	path := filepath.Join(string(f), filepath.Base(name)+".json")
	if data != nil {
		return cmp.Or(os.MkdirAll(string(f), 0o700), job.WriteFile(path, data, 0o600))
	}
	for _, emptied := range []string{path, string(f), filepath.Dir(string(f))} {
		_ = os.Remove(emptied)
	}
	return nil
}

// Leave leaves a room, and returns a sentence for the player if the server still lacks a result, or progress.
func Leave[S, I any](p *peer.Peer[S, I], e job.Entry) (unsent string) {
	switch p.Leave(); {
	case p.View().ProgressUnsent:
		return "The server has not had this player's latest progress. A desktop window, or a bot with --resume FILE, keeps it and sends it the next time."
	case p.View().ResultsUnsent == 0:
		return ""
	case e.Resume == "":
		return "The server is out of reach, and has not had this player's result. With --resume FILE, it would be kept and sent the next time."
	}
	return "The server is out of reach, and has not had this player's result. It is kept, and sent the next time that this command is run."
}
