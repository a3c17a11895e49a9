// Package referee runs the programs that simulate a game's matches again. Each run is a child process, with little priority.
package referee

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
)

// The limits of one run.
const (
	MaxTime   = time.Minute
	maxMemory = 1 << 30
	maxOutput = 64 << 20
)

// Program is signal.RefereeProgram.
type Program struct {
	Path string
	Env  []string
}

// Game returns the proto.Join.Game of the program's game.
func (p Program) Game(ctx context.Context) (game string, err error) {
	err = p.run(ctx, nil, &game)
	return game, err
}

// Hear has the program answer a hearing.
func (p Program) Hear(ctx context.Context, h *docket.Hearing) (answer docket.Answer, err error) {
	err = p.run(ctx, h, &answer)
	return answer, err
}

// Version changes whenever the program's file does.
func (p Program) Version() (string, error) {
	info, err := os.Stat(p.Path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(p.Path, info.Size(), info.ModTime()), nil
}

// run gives the child none of the server's environment, which has its secrets.
func (p Program) run(ctx context.Context, h *docket.Hearing, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	question, _ := json.Marshal(h)                                               // It is plain data.
	setting, _ := job.Job{Referee: &job.Referee{MaxMemory: maxMemory}}.Setting() // So is this.
	out, complaint := &capped{room: maxOutput}, &capped{room: 1 << 10}
	cmd := exec.CommandContext(ctx, p.Path)
	cmd.Env, cmd.WaitDelay = append([]string{setting, "GOMAXPROCS=1"}, p.Env...), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(question), out, complaint
	err := startNicely(cmd)
	if err == nil {
		err = cmd.Wait()
	}
	switch last := out.data[bytes.LastIndexByte(out.data, '\n')+1:]; { // The game may have printed something itself.
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("it took over %v", MaxTime)
	case err != nil:
		return errors.New(cmp.Or(strings.TrimSpace(string(complaint.data)), err.Error()))
	case json.Unmarshal(last, answer) != nil:
		return errors.New("it gave no answer: build it with `hindsight referee`")
	}
	return nil
}

// capped keeps the start of what is written to it.
type capped struct {
	data []byte
	room int
}

func (c *capped) Write(data []byte) (int, error) {
	c.data = append(c.data, data[:min(len(data), c.room-len(c.data))]...)
	return len(data), nil
}
