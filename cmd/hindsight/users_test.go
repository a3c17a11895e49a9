package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

const password = "correct horse"

func (s server) login(name, password string) (proto.Identity, error) {
	return visit(s.tb, s.url).Login(s.tb.Context(), name, password)
}

// register makes an account that no password opens, and so skips the slow hash.
func (v visitor) register(name string) (token string, err error) {
	if _, err := v.Ask(v.tb.Context(), proto.Request{Do: proto.Register, Name: name}); err != nil {
		return "", err
	}
	key := make([]byte, 32)
	reply, err := v.Ask(v.tb.Context(), proto.Request{Do: proto.Finalize, StoredKey: key, ServerKey: key})
	if err != nil {
		return "", err
	}
	return reply.Identity.Token, nil
}

func TestUsersWhileTheServerRuns(t *testing.T) {
	data := t.TempDir()
	users := func(args ...string) *exec.Cmd {
		return hindsight(append([]string{"users", "--data", data}, args...)...)
	}
	fails(t, users("list"), "--data", "start the server once")
	s := serve(t, data, "--no-guests", "--no-registration")

	add := users("add", "Zoë", "--password-stdin")
	add.Stdin = strings.NewReader("\ufeff" + password + "\r\n")
	succeeds(t, add)
	fails(t, users("add", "ZOË"), "taken")
	fails(t, users("add", "Bob", "--password-stdin"), "too short")
	for saved, want := range map[string]string{"\xff\xfep\x00a\x00s\x00s\x00w\x00": "UTF-8", password + " \r\n": "a space"} {
		add = users("add", "Bob", "--password-stdin")
		add.Stdin = strings.NewReader(saved)
		fails(t, add, want)
	}
	fails(t, users("promote", "Bob"), `no account is named "Bob"`)
	succeeds(t, users("promote", " zoë "))
	first, err := s.login("Zoë", password)
	if err != nil || !first.Operator {
		t.Fatalf("logged in as %+v, %v", first, err)
	}
	if list := succeeds(t, users("list")); !strings.Contains(list, "Zoë   operator") {
		t.Errorf("the list:\n%s", list)
	}
	succeeds(t, users("demote", "Zoë"))
	if list := succeeds(t, users("list", "--json")); !strings.Contains(list, `"name":"Zoë","operator":false,"subject":""}`) {
		t.Errorf("the list:\n%s", list)
	}

	_, drawn, _ := strings.Cut(strings.TrimSpace(succeeds(t, users("reset", "Zoë"))), "Password: ")
	if _, err := visit(t, s.url).Resume(t.Context(), first.Token); codeOf(err) != proto.SessionEnded {
		t.Errorf("the old token: %v", err)
	}
	second, err := s.login("Zoë", drawn)
	testenv.Check(t, err)

	succeeds(t, users("remove", "Zoë"))
	if _, err := visit(t, s.url).Resume(t.Context(), second.Token); codeOf(err) != proto.SessionEnded {
		t.Errorf("a removed account's token: %v", err)
	}
}

func TestWhatWasAcknowledgedSurvivesAKill(t *testing.T) {
	data := t.TempDir()
	s := serve(t, data)
	login, err := visit(t, s.url).register("Ann")
	s.Kill()
	testenv.Check(t, err)

	s = serve(t, data)
	_, err = visit(t, s.url).Resume(t.Context(), login)
	testenv.Check(t, err)
	room, token := visit(t, s.url).asGuest().join().Code, rand.Text()
	seat := visit(t, s.url+"#"+room).asGuest().join(token)
	s.Kill()

	s = serve(t, data)
	visit(t, s.url+"#"+room).asGuest().join() // It would get the ID if that had been forgotten.
	if back := visit(t, s.url+"#"+room).asGuest().join(token); back.Code != seat.Code || back.ID != seat.ID {
		t.Errorf("came back as %+v, was %+v", back, seat)
	}
}

func restore(t *testing.T, backup string) (data string) {
	t.Helper()
	content, err := os.ReadFile(backup)
	testenv.Check(t, err)
	data = t.TempDir()
	testenv.Check(t, os.WriteFile(filepath.Join(data, "hindsight.db"), content, 0o600))
	return data
}

func TestBackupAndRestore(t *testing.T) {
	data, backup := t.TempDir(), filepath.Join(t.TempDir(), "it's a backup.db")
	s := serve(t, data)
	token, err := visit(t, s.url).register("Ann")
	testenv.Check(t, err)
	room := visit(t, s.url).asGuest().join().Code
	succeeds(t, hindsight("backup", "--data", data, backup))
	_, err = visit(t, s.url).register("Too Late")
	testenv.Check(t, err)
	fails(t, hindsight("backup", "--data", data, backup), "exists", "name a new file")

	s = serve(t, restore(t, backup))
	ann := visit(t, s.url+"#"+room)
	_, err = ann.Resume(t.Context(), token)
	testenv.Check(t, err)
	ann.join()
	_, err = visit(t, s.url).register("Too Late")
	testenv.Check(t, err)
}

func TestFullDiskDamagesNothing(t *testing.T) {
	testenv.NeedPrivate(t)
	unshare := testenv.Need(t, "unshare", "install util-linux")
	// The server gets a small disk that only it can see, reached through /proc.
	disk := t.TempDir()
	inner := serveCommand(disk)
	cmd := exec.Command(unshare, append([]string{"--mount", "sh", "-ec", `mount -t tmpfs -o size=1m small "$0"; exec "$@"`, disk}, inner.Args...)...)
	cmd.Env = inner.Env
	s := serving(t, cmd)
	before, err := visit(t, s.url).register("Before")
	testenv.Check(t, err)
	seen := fmt.Sprintf("/proc/%d/root%s", s.Cmd.Process.Pid, disk)
	if os.WriteFile(seen+"/filler", make([]byte, 2<<20), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}

	if _, err := visit(t, s.url).register("During"); codeOf(err) != proto.ServerFault || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("registering: %v", err)
	}
	s.AwaitOutput("the disk is full")
	_, err = visit(t, s.url).Resume(t.Context(), before)
	testenv.Check(t, err)
	room := visit(t, s.url).asGuest().join().Code
	health := func() int {
		status, _ := fetch(t, http.DefaultClient, s.url+"healthz")
		return status
	}
	if status := health(); status != http.StatusServiceUnavailable {
		t.Errorf("/healthz answers %d", status)
	}

	testenv.Check(t, os.Remove(seen+"/filler"))
	testenv.Eventually(t, "the server to recover", func() bool { return health() == http.StatusOK })
	during, err := visit(t, s.url).register("During")
	testenv.Check(t, err)

	// What is on that disk is whole, and has the room that could not be saved at first.
	copied := filepath.Join(t.TempDir(), "data")
	testenv.Check(t, os.CopyFS(copied, os.DirFS(seen)))
	s = serve(t, copied)
	for _, token := range []string{before, during} {
		v := visit(t, s.url+"#"+room)
		_, err = v.Resume(t.Context(), token)
		testenv.Check(t, err)
		v.join()
	}
}
