//go:build unix

package referee

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func script(t *testing.T, text string) Program {
	path := filepath.Join(t.TempDir(), "referee")
	testenv.Check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+text), 0o700))
	return Program{Path: path, Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func TestOutputPastItsLimitIsNoAnswer(t *testing.T) {
	const answer = "\n\"game\""
	for past, taken := range []bool{true, false} {
		game, err := script(t, fmt.Sprintf("head -c %d /dev/zero; printf '%s'", maxOutput-len(answer)+past, answer)).Game(t.Context())
		if (err == nil && game == "game") != taken {
			t.Errorf("%d past the limit: %q, %v", past, game, err)
		}
	}
}

func TestRefereeThatHangsIsEnded(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := script(t, "exec sleep 600").Game(ctx); err == nil || !strings.Contains(err.Error(), "took over") {
		t.Errorf("got %v", err)
	}
}
