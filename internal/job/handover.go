package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
)

const variable = "HINDSIGHT_JOB"

// ErrOtherVersion refuses a game that can't work with this command.
var ErrOtherVersion = errors.New("the game is built on another release of Hindsight than this command: name the command's release in the game's go.mod, and run `go mod tidy`")

// HandOver puts the job in the environment, for this process and any that it starts.
func (j Job) HandOver() error {
	text, err := j.text()
	if err != nil {
		return err
	}
	return os.Setenv(variable, text)
}

// Setting returns the entry of an environment that hands the job to one process.
func (j Job) Setting() (string, error) {
	text, err := j.text()
	return variable + "=" + text, err
}

// Received returns the job that this process was handed, or nil if there is none.
func Received() (*Job, error) {
	text, ok := os.LookupEnv(variable)
	if !ok {
		return nil, nil
	}
	return parse(text)
}

func (j Job) text() (string, error) {
	data, err := json.Marshal(j)
	if bad, ok := errors.AsType[*json.UnsupportedValueError](err); ok {
		return "", fmt.Errorf("a flag has the value %s: give it a number (see --help)", bad.Str)
	}
	return string(data), err
}

// parse refuses a flag that this release does not know, rather than ignore it.
func parse(text string) (*Job, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var j Job
	if decoder.Decode(&j) != nil || j.Bot == nil && j.Sim == nil && j.Verify == nil && j.Referee == nil && !j.Title {
		return nil, ErrOtherVersion
	}
	return &j, nil
}
