package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/time/rate"

	"github.com/hindsight-netplay/hindsight/signal"
)

// databaseFlags say where a server keeps what it stores.
type databaseFlags struct {
	tidyVariables
	Data     string `env:"HINDSIGHT_DATA" placeholder:"DIR" default:"hindsight-data" help:"Folder of the database. Default ${default}."`
	Database string `env:"HINDSIGHT_DATABASE" placeholder:"URL" help:"A PostgreSQL database to use instead, which several servers can share."`
}

func (d databaseFlags) withDatabase(do func(*signal.Database) error) error {
	flag, where := "--data", d.Data
	if d.Database != "" {
		flag, where = "--database", d.Database
	}
	db, err := signal.OpenDatabase(where)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return errors.Join(do(db), db.Close())
}

type backupCmd struct {
	databaseFlags
	File string `arg:"" help:"The copy to write. It must not exist yet."`
}

func (c *backupCmd) Run() error {
	if c.Database != "" {
		return errors.New("backup is for a data folder, and --database or HINDSIGHT_DATABASE is set: back PostgreSQL up with `pg_dump --format=custom --file=FILE URL`")
	}
	return c.withDatabase(func(db *signal.Database) error {
		if err := db.Backup(c.File); err != nil {
			return fmt.Errorf("can't write the backup: %w; name a new file in a folder that has space and that this user can write to", err)
		}
		return nil
	})
}

type copyCmd struct{ databaseFlags }

func (c *copyCmd) Run(ctx context.Context) error {
	if c.Database == "" {
		return errors.New("name the PostgreSQL database to copy into with --database")
	}
	sometimes := rate.Sometimes{Interval: time.Second}
	progress := func(table string, rows int) {
		sometimes.Do(func() { fmt.Fprintf(os.Stderr, "Copying %s: %d so far.\n", table, rows) })
	}
	err := databaseFlags{Data: c.Data}.withDatabase(func(source *signal.Database) error {
		return c.withDatabase(func(target *signal.Database) error { return source.CopyTo(ctx, target, progress) })
	})
	if err != nil && ctx.Err() != nil {
		return errors.New("the copy was interrupted, and has changed nothing")
	}
	if err == nil {
		_, err = fmt.Println("Copied. Start the servers with --database.")
	}
	return err
}
