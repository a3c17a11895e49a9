package testenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// Postgres is a PostgreSQL server on loopback, which ends with its test.
type Postgres struct {
	tb        testing.TB
	dir, port string
	settings  []string
	process   *Process
	databases atomic.Int32
}

// StartPostgres starts a new one. Unless a setting says "fsync=on", it does not wait for the disk.
func StartPostgres(tb testing.TB, settings ...string) *Postgres {
	tb.Helper()
	p := &Postgres{tb: tb, dir: tb.TempDir(), port: FreePort(tb), settings: settings}
	p.run(tb, "initdb", "--no-sync", "--auth=trust", "--username=hindsight", "--encoding=UTF8", "--locale=C", p.dir)
	if Private() { // Machines that a test attaches come by this address.
		p.settings = append(p.settings, "listen_addresses=127.0.0.1,"+Address)
		Check(tb, os.WriteFile(filepath.Join(p.dir, "pg_hba.conf"), []byte("host all all all trust\nhost replication all all trust\n"), 0o600))
	}
	p.Start()
	return p
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	p.tb.Helper()
	return unprivileged(exec.CommandContext(context.Background(), Need(p.tb, program, "install Debian's postgresql and pgbouncer"), args...))
}

func (p *Postgres) run(tb testing.TB, program string, args ...string) {
	tb.Helper()
	if out, err := p.command(program, args...).CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// Start starts it again after Stop.
func (p *Postgres) Start() {
	p.tb.Helper()
	args := []string{"-D", p.dir, "-p", p.port, "-h", "127.0.0.1", "-k", "", "-c", "fsync=off"}
	for _, setting := range p.settings {
		args = append(args, "-c", setting)
	}
	p.process = Start(p.tb, p.command("postgres", args...))
	p.tb.Cleanup(p.Stop) // Killing it would leave its children and its shared memory behind.
	p.process.AwaitOutput("ready to accept")
}

// Stop shuts it down, without waiting for its clients.
func (p *Postgres) Stop() {
	_ = p.process.Cmd.Process.Signal(syscall.SIGINT) // It may have ended.
	p.process.Wait()
}

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase(tb testing.TB, createdbFlags ...string) string {
	tb.Helper()
	name := fmt.Sprint("test", p.databases.Add(1))
	p.run(tb, "createdb", append(createdbFlags, "-h", "127.0.0.1", "-p", p.port, "-U", "hindsight", name)...)
	return fmt.Sprintf("postgres://hindsight@127.0.0.1:%s/%s?sslmode=disable", p.port, name)
}

// Pooled returns a Postgres whose databases are reached through PgBouncer in transaction mode. It
// wipes each session after each transaction, so that nothing can rely on one by luck. It takes more lines of settings.
func (p *Postgres) Pooled(more ...string) *Postgres {
	p.tb.Helper()
	pooled := &Postgres{tb: p.tb, dir: p.tb.TempDir(), port: FreePort(p.tb)}
	pooled.databases.Store(1000)
	settings, users := filepath.Join(pooled.dir, "pgbouncer.ini"), filepath.Join(pooled.dir, "users")
	Check(p.tb, os.WriteFile(users, []byte(`"hindsight" ""`), 0o600))
	Check(p.tb, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = trust
auth_file = %s
pool_mode = transaction
server_round_robin = 1
server_reset_query_always = 1
%s
`, p.port, pooled.port, users, strings.Join(more, "\n")), 0o600))
	pooled.process = Start(p.tb, p.command("pgbouncer", settings))
	pooled.process.AwaitOutput("process up")
	return pooled
}

// Standby starts a server that follows this one, and returns its port and what promotes it.
func (p *Postgres) Standby() (port string, promote func()) {
	p.tb.Helper()
	standby := &Postgres{tb: p.tb, dir: filepath.Join(p.tb.TempDir(), "standby"), port: FreePort(p.tb)}
	p.run(p.tb, "pg_basebackup", "--no-sync", "--checkpoint=fast", "--write-recovery-conf", "-h", "127.0.0.1", "-p", p.port, "-U", "hindsight", "-D", standby.dir)
	standby.Start()
	return standby.port, func() { p.run(p.tb, "pg_ctl", "promote", "--wait", "-D", standby.dir) }
}

// Run runs statements in the database "postgres", each on its own.
func (p *Postgres) Run(statements ...string) {
	p.tb.Helper()
	for _, statement := range statements {
		p.run(p.tb, "psql", "-h", "127.0.0.1", "-p", p.port, "-U", "hindsight", "-d", "postgres", "-c", statement)
	}
}
