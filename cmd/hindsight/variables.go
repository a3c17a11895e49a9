package main

import (
	"errors"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hindsight-netplay/hindsight/internal/job"
)

// tidyVariables makes a command forgive what files of variables are apt to hold: white space
// around a value, and no value, which counts as unset.
type tidyVariables struct{}

// BeforeReset is called by kong before it reads the environment.
func (tidyVariables) BeforeReset(command *kong.Context) (err error) {
	for _, flag := range command.Flags() {
		for _, name := range flag.Envs {
			if value := strings.TrimSpace(os.Getenv(name)); value != "" {
				err = errors.Join(err, os.Setenv(name, value))
			} else {
				err = errors.Join(err, os.Unsetenv(name))
			}
		}
	}
	return err
}

// warnOfVariables names those that look like ours, and are not.
func warnOfVariables(app *kong.Application, environment []string, log *slog.Logger) {
	known := []string{"HINDSIGHT_CACHE", job.FilesVariable}
	_ = kong.Visit(app, func(node kong.Visitable, next kong.Next) error { // It has no error to pass on.
		if flag, ok := node.(*kong.Flag); ok {
			known = append(known, flag.Envs...)
		}
		return next(nil)
	})
	for _, entry := range environment {
		if name, _, _ := strings.Cut(entry, "="); strings.Contains(strings.ToUpper(name), "HINDSIGHT_") && !slices.Contains(known, name) {
			log.Warn("this variable is not a setting, and is ignored: see --help", "name", strconv.QuoteToASCII(name))
		}
	}
}
