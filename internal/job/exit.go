package job

import (
	"fmt"
	"os"
	"strings"
)

// Refused is the status of a program that was asked for its title, and whose game can't run.
const Refused = 65

// Exit ends the process. A failure is one line, and the status 1.
func Exit(err error) {
	if err == nil {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, "hindsight:", oneLine(err.Error()))
	os.Exit(1)
}

func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), ":; ", ": ")
}
