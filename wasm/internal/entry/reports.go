package entry

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
)

// reportFolder is a peer.ReportStore with a file for each report. It exists only while it has any.
// A failure is ignored: the report is still sent, if the server is there.
type reportFolder string

// reportsOf returns the folder beside the entry's --resume file, or nil. Each server has its own
// within that, since one that does not know a report has it thrown away.
func reportsOf(e job.Entry) peer.ReportStore {
	if e.Resume == "" {
		return nil
	}
	return reportFolder(filepath.Join(e.Resume+".reports", fmt.Sprintf("%.8x", sha256.Sum256([]byte(Link(e).Server)))))
}

func (f reportFolder) Load() (reports [][]byte) {
	files, _ := os.ReadDir(string(f))
	for _, file := range files {
		if data, err := os.ReadFile(filepath.Join(string(f), file.Name())); err == nil && filepath.Ext(file.Name()) == ".json" {
			reports = append(reports, data)
		}
	}
	return reports
}

func (f reportFolder) Store(name string, data []byte) {
	path := filepath.Join(string(f), filepath.Base(name)+".json")
	if data != nil {
		_ = os.MkdirAll(string(f), 0o700)
		_ = job.WriteFile(path, data, 0o600)
		return
	}
	for _, emptied := range []string{path, string(f), filepath.Dir(string(f))} {
		_ = os.Remove(emptied)
	}
}

// Leave leaves a room, and returns a sentence for the player if the server still lacks a result.
func Leave[S, I any](p *peer.Peer[S, I], e job.Entry) (unsent string) {
	switch p.Leave(); {
	case p.View().Unreported == 0:
		return ""
	case e.Resume == "":
		return "The server is out of reach, and has not had this player's result. With --resume FILE, it would be kept and sent the next time."
	}
	return "The server is out of reach, and has not had this player's result. It is kept, and sent the next time that this command is run."
}
