package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"github.com/hindsight-netplay/hindsight/signal"
)

type usersCmd struct {
	databaseFlags

	List    listUsersCmd     `cmd:"" default:"withargs" help:"List the accounts."`
	Add     addUserCmd       `cmd:"" help:"Make an account, and print its password."`
	Remove  removeUserCmd    `cmd:"" help:"Delete an account."`
	Promote promoteUserCmd   `cmd:"" help:"Make an account an operator."`
	Demote  demoteUserCmd    `cmd:"" help:"Make an operator an ordinary account."`
	Reset   resetPasswordCmd `cmd:"" help:"Give an account a new password, print it, and log it out everywhere."`
}

// AfterApply is called by kong. The variable of one flag must not quietly outrank the other flag.
func (c *usersCmd) AfterApply(command *kong.Context) error {
	typed := func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "data" && !p.Resolved }
	if c.Database != "" && slices.ContainsFunc(command.Path, typed) {
		return errors.New("--data names one database, and --database or HINDSIGHT_DATABASE another: give only one")
	}
	return nil
}

// change applies a change, and then says so.
func (c *usersCmd) change(done string, do func(*signal.Database) error) error {
	if err := c.withDatabase(do); err != nil {
		return err
	}
	_, err := fmt.Println(done)
	return err
}

type listUsersCmd struct {
	JSON bool `help:"Print one JSON object a line."`
}

func (c *listUsersCmd) Run(users *usersCmd) error {
	return users.withDatabase(func(db *signal.Database) error {
		accounts, err := db.Accounts()
		if err != nil {
			return err
		}
		if c.JSON {
			return printAccountsJSON(accounts)
		}
		return printAccounts(accounts)
	})
}

func printAccountsJSON(accounts []signal.Account) error {
	out := json.NewEncoder(os.Stdout)
	for _, a := range accounts {
		if err := out.Encode(map[string]any{"id": a.ID, "name": a.Name, "subject": a.Subject, "operator": a.Operator, "created": a.Created.UTC()}); err != nil {
			return err
		}
	}
	return nil
}

func printAccounts(accounts []signal.Account) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "NAME\tSTATUS\tCREATED")
	for _, a := range accounts {
		status := "player"
		if a.Operator {
			status = "operator"
		} else if a.Subject != "" {
			status = "member"
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", a.Name, status, a.Created.UTC().Format(time.DateOnly))
	}
	return out.Flush()
}

type accountArg struct {
	Name string `arg:"" help:"The account's name, or a site member's subject."`
}

// passwordSource has no flag for the password itself, which other users of the
// machine could read.
type passwordSource struct {
	PasswordStdin bool `help:"Read the password from standard input instead of drawing one."`
}

// password returns a password, and a line to show it if it was drawn.
func (p passwordSource) password() (password, shown string, err error) {
	if !p.PasswordStdin {
		password = strings.ToLower(rand.Text()[:20])
		return password, "\nPassword: " + password, nil
	}
	line, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", "", err
	}
	// What is refused here would make a password that nobody knows how to type.
	password = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff")
	switch {
	case !utf8.ValidString(password) || strings.ContainsFunc(password, unicode.IsControl):
		return "", "", errors.New("the password is not a line of text in UTF-8: save it in that encoding")
	case password != strings.TrimSpace(password):
		return "", "", errors.New("the password starts or ends with a space: remove that")
	}
	return password, "", nil
}

type addUserCmd struct {
	accountArg
	passwordSource
}

func (c *addUserCmd) Run(users *usersCmd) error {
	password, shown, err := c.password()
	if err != nil {
		return err
	}
	return users.change("Added "+c.Name+"."+shown, func(db *signal.Database) error { return db.AddAccount(c.Name, password) })
}

type resetPasswordCmd struct {
	accountArg
	passwordSource
}

func (c *resetPasswordCmd) Run(users *usersCmd) error {
	password, shown, err := c.password()
	if err != nil {
		return err
	}
	return users.change(c.Name+" has a new password."+shown, func(db *signal.Database) error { return db.SetPassword(c.Name, password) })
}

type removeUserCmd struct{ accountArg }

func (c *removeUserCmd) Run(users *usersCmd) error {
	return users.change("Removed "+c.Name+".", func(db *signal.Database) error { return db.RemoveAccount(c.Name) })
}

type promoteUserCmd struct{ accountArg }

func (c *promoteUserCmd) Run(users *usersCmd) error {
	return users.change(c.Name+" is an operator.", func(db *signal.Database) error { return db.SetOperator(c.Name, true) })
}

type demoteUserCmd struct{ accountArg }

func (c *demoteUserCmd) Run(users *usersCmd) error {
	return users.change(c.Name+" is not an operator.", func(db *signal.Database) error { return db.SetOperator(c.Name, false) })
}
