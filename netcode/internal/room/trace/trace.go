// Package trace is a room's log: a bounded account of its roles, terms, routes and
// repairs, by which a report from the field can be followed.
//
// Players pass it on to strangers. So its lines are made of numbers and the room's own
// words alone, and never of a name, chat, a token, an address or a peer's text.
package trace

import (
	"fmt"
	"time"
)

// Kept is how many lines a Log holds. At most, that is some 100 KiB.
const Kept = 1000

// Log is the latest lines.
type Log struct {
	now   func() time.Duration
	lines []string
	// count is how many there have ever been.
	count int
}

// New returns a log that stamps its lines with a clock's reading.
func New(now func() time.Duration) *Log { return &Log{now: now} }

// Addf appends a line.
func (l *Log) Addf(format string, args ...any) {
	l.count++
	line := fmt.Sprintf("%d %.3fs ", l.count, l.now().Seconds()) + fmt.Sprintf(format, args...)
	l.lines = append(l.lines[max(0, len(l.lines)-Kept+1):], line)
}

// Lines returns the lines, oldest first, not to be changed. Each starts with its number, from
// 1, and its time.
func (l *Log) Lines() []string { return l.lines }
