package chat

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const maxAuthors = 4096

// log is the latest lines, in the admin's order.
type log struct {
	lines []proto.ChatLine
	// count is how many there have ever been, and latest each author's highest number.
	count  int
	latest map[proto.Peer]int
}

// add appends a line unless it has been had, and returns any that made way for it.
func (l *log) add(line proto.ChatLine) (added bool, dropped proto.ChatLine) {
	if line.Number <= l.latest[line.Author] {
		return false, dropped
	}
	if l.latest == nil || len(l.latest) > maxAuthors {
		l.latest = map[proto.Peer]int{}
		for _, kept := range l.lines {
			l.latest[kept.Author] = kept.Number
		}
	}
	l.latest[line.Author] = line.Number
	if l.lines = append(l.lines, line); len(l.lines) > proto.ChatKept {
		dropped, l.lines = l.lines[0], l.lines[1:]
	}
	l.count++
	return true, dropped
}

func (l *log) view() []ui.Line {
	lines := make([]ui.Line, len(l.lines))
	for i, line := range l.lines {
		lines[i] = ui.Line{Number: l.count - len(l.lines) + i + 1, Member: int(line.Author.ID), Name: line.Name, Text: line.Text}
	}
	return lines
}
