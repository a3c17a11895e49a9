package main

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/alecthomas/kong"
	"nhooyr.io/websocket"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func guide(tb testing.TB, page string) string {
	tb.Helper()
	text, err := os.ReadFile("../../docs/" + page)
	testenv.Check(tb, err)
	return strings.ReplaceAll(string(text), "\r", "")
}

// documented returns a guide's first block of code in a language.
func documented(tb testing.TB, page, language string) string {
	tb.Helper()
	_, rest, found := strings.Cut(guide(tb, page), "```"+language+"\n")
	if !found {
		tb.Fatalf("%s has no %s", page, language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func TestEveryServeFlagIsAVariableAndIsDocumented(t *testing.T) {
	parser, err := kong.New(&serveCmd{}, kong.NoDefaultHelp())
	testenv.Check(t, err)
	_, table, _ := strings.Cut(guide(t, "flags.md"), "## Flags of `serve`")
	for _, flag := range parser.Model.Flags {
		if want := "HINDSIGHT_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_")); !slices.Equal(flag.Envs, []string{want}) {
			t.Errorf("--%s has the variables %q, want %s", flag.Name, flag.Envs, want)
		}
		if !strings.Contains(table, "`--"+flag.Name+" ") && !strings.Contains(table, "`--"+flag.Name+"`") {
			t.Errorf("--%s is not in the guide's table", flag.Name)
		}
	}
}

func TestServeFailsWithOneLine(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Check(t, err)
	defer taken.Close()
	file := filepath.Join(t.TempDir(), "file")
	testenv.Check(t, os.WriteFile(file, nil, 0o600))
	for flags, want := range map[string]string{
		"--listen=" + taken.Addr().String():         "give --listen another address",
		"--metrics-listen=" + taken.Addr().String(): "give --metrics-listen another address",
		"--data=" + file:                            "data folder",
		"--public-url=example.com":                  "like https://example.com",
		"--allow-origin=example.com":                "like https://example.com",
		"--trusted-proxy=nginx":                     "like 127.0.0.1",
		"--turn-ports=9-1":                          "like 50000-50999",
		"--turn-listen=3478":                        "like :3478",
		"--turn-address=example.com:3478":           "with no port",
		"--turn-url=example.com":                    "like turn:example.com:3478",
		"--turn-url=turn:example.com":               "--turn-secret",
		"--turn-url=turn:example.com:99999":         "no such port",
		"--public-url=https://example.com:0":        "no such port",
		"--max-relay-rate=fast":                     "like 512KiB",
		"--max-rooms=-1":                            "from 1 to",
		"--max-rooms=0":                             "from 1 to",
		"--max-snapshot-storage=0":                  "from 1B to",
		"--max-relay-rate=1KiB":                     "at least 16384",
		"--data=":                                   "name a folder",
		"--turn-secret=s":                           "--turn-url",
		"--acme-url=https://127.0.0.1:1/":           "--auto-tls",
		"--auto-tls --public-url=http://a.test":     "needs https",
		"--secret=same --operator-secret=same":      "choose another",
		"--tls-cert=cert.pem":                       "--tls-key",
		"--tls-cert=cert.pem --tls-key=key.pem":     "cert.pem",
		"--auto-tls":                                "--public-url",
		"--game=./mygame":                           "drop one",
		"--lisen=:80":                               "--listen",
	} {
		fails(t, serveCommand(t.TempDir(), strings.Fields(flags)...), want)
	}
	// systemd passes a comment on as part of the value.
	fails(t, serveCommand(t.TempDir(), "--public-url=https://example.com/play # ours"), "not a web address")
}

func TestServeTakesVariablesLogsJSONAndStopsGracefully(t *testing.T) {
	cmd := serveCommand(t.TempDir())
	cmd.Env = append(cmd.Env, "HINDSIGHT_SECRET= open sesame\r", "HINDSIGHT_NO_REGISTRATION=True \r", "HINDSIGHT_LOG_JSON=1",
		"HINDSIGHT_METRICS_LISTEN=127.0.0.1:0", "HINDSIGHT_MAX_ROOMS=", "HINDSIGHT_TRUSTED_PROXY=10.0.0.0/8, ::1")
	s := serving(t, cmd)
	c, err := signalclient.Dial(t.Context(), signalclient.Options{Server: s.url, Secret: "open sesame"})
	testenv.Check(t, err)
	defer c.Close()
	if want := (proto.Policy{Secret: true, Guests: true}); c.Policy() != want {
		t.Errorf("policy = %+v", c.Policy())
	}
	visitor{c, t}.asGuest().join()
	if _, page := fetch(t, http.DefaultClient, s.AwaitOutput(`"url":"([^"]+)"`)); !strings.Contains(page, "hindsight_connections 1\n") {
		t.Errorf("the metrics:\n%s", page)
	}

	testenv.Check(t, s.Cmd.Process.Signal(syscall.SIGTERM))
	s.Succeed()
	testenv.Eventually(t, "the client to end", func() bool { return c.Err() != nil })
	if c.Err().Code != proto.Restarting || !c.Err().Retry {
		t.Errorf("the client was told %#v", c.Err())
	}
	for line := range strings.Lines(s.Stderr.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("logged %q", line)
		}
	}
}

func TestServeNamesVariablesThatMayMislead(t *testing.T) {
	cmd := serveCommand(t.TempDir())
	cmd.Env = append(cmd.Env, "\ufeffHINDSIGHT_NO_REGISTRATION=true", "HINDSIGHT_SECRETS=open sesame", "HINDSIGHT_NO_GUEST=true")
	s := serving(t, cmd)
	for _, said := range []string{"not a setting.*ufeffHINDSIGHT_NO_REGISTRATION", "not a setting.*HINDSIGHT_SECRETS", "not a setting.*HINDSIGHT_NO_GUEST"} {
		s.AwaitOutput(said)
	}
	if strings.Contains(s.Printed(), "sesame") {
		t.Error("the log shows the secret")
	}
}

func TestMetricsAreThoseInTheGuide(t *testing.T) {
	s := serve(t, t.TempDir(), "--metrics-listen=127.0.0.1:0", "--turn-listen=127.0.0.1:0")
	if _, err := visit(t, s.url).Resume(t.Context(), "no token"); err == nil { // Refusals are listed once there is one.
		t.Fatal("logged in")
	}
	_, page := fetch(t, http.DefaultClient, s.AwaitOutput(`url=(\S+)\n`))
	names := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`hindsight_\w+`).FindAllString(text, -1))))
	}
	if got, want := names(page), names(guide(t, "operating.md")); len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("the server has %q, and the guide %q", got, want)
	}
}

func TestBlankDataVariableMeansTheDefaultFolder(t *testing.T) {
	dir := t.TempDir()
	blank := func(args ...string) *exec.Cmd {
		cmd := hindsight(args...)
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "HINDSIGHT_DATA=\r")
		return cmd
	}
	serving(t, blank("serve", "--no-page", "--listen=127.0.0.1:0", "--turn-listen=off"))
	_, err := os.Stat(filepath.Join(dir, "hindsight-data", "hindsight.db"))
	testenv.Check(t, err)
	succeeds(t, blank("users", "list"))
	succeeds(t, blank("backup", "copy.db"))
}

// The server is reached at a Host that is not its page's, as behind many proxies.
func TestOwnPageIsAllowedWhenAProxyRewritesHost(t *testing.T) {
	s := serve(t, t.TempDir(), "--public-url=https://Müller.example:8443/play/", "--allow-origin=https://bücher.example")
	for origin, want := range map[string]proto.Code{
		"https://xn--mller-kva.example:8443": "", "https://xn--bcher-kva.example": "", "https://example.com": proto.BadOrigin,
		"https://xn--mller-kva.example": proto.BadOrigin,
	} {
		conn, _, err := websocket.Dial(t.Context(), s.url+"ws", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it.
		testenv.Check(t, err)
		hello, _ := (&proto.Message{Hello: &proto.Hello{App: proto.App, Version: proto.Version}}).Append(nil)
		_ = conn.Write(t.Context(), websocket.MessageText, hello) // A refusal may have closed it.
		_, answer, err := conn.Read(t.Context())
		testenv.Check(t, err)
		if m, _ := proto.Decode(answer, false); codeOf(m.Error) != want || want == "" && m.Challenge == nil {
			t.Errorf("%s is answered %s", origin, answer)
		}
		_ = conn.CloseNow()
	}
	s.AwaitOutput(`--allow-origin.* origin=https://example.com\n`)
}

func TestIdleHTTPConnectionsOfOneAddressAreBounded(t *testing.T) {
	for _, proxies := range [][]netip.Prefix{nil, {netip.MustParsePrefix("127.0.0.0/8")}} {
		web := httptest.NewUnstartedServer(http.NotFoundHandler())
		web.Config.ConnState = limitHTTP(1, proxies)
		web.Start()
		served := func() bool {
			response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(httptest.NewRequest(http.MethodGet, web.URL, nil))
			return err == nil && response.Body.Close() == nil
		}
		idle, err := net.Dial("tcp", web.Listener.Addr().String())
		testenv.Check(t, err)
		if got := served(); got != (proxies != nil) {
			t.Errorf("with the proxies %v, a second connection is served: %v", proxies, got)
		}
		testenv.Check(t, idle.Close())
		testenv.Eventually(t, "a place to be free", served)
		web.Close()
	}
}

func TestLinks(t *testing.T) {
	machine := netip.MustParseAddr("192.168.1.5")
	for bound, want := range map[string]links{
		"[::]:8080":      {"http://localhost:8080/", "http://192.168.1.5:8080/"},
		"127.0.0.1:8080": {local: "http://127.0.0.1:8080/"},
		"10.0.0.2:8080":  {lan: "http://10.0.0.2:8080/"},
	} {
		if got := linksTo(netip.MustParseAddrPort(bound), false, machine); got != want {
			t.Errorf("%s: got %v, want %v", bound, got, want)
		}
	}
}

func TestTURNIsOnByDefaultAndItsPortMayBeTaken(t *testing.T) {
	testenv.NeedPrivate(t)
	servers := func() (server, []proto.ICEServer) {
		s := serving(t, hindsight("serve", "--no-page", "--listen=:0", "--data", t.TempDir()))
		s.AwaitOutput("LAN: +http://" + testenv.Address + ":")
		v := visit(t, s.url).asGuest()
		v.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: "a token of some length", Life: 1}})
		return s, v.await(func(m proto.Live) bool { return m.ICE != nil }).ICE.Servers
	}
	if _, ice := servers(); len(ice) != 2 || ice[0].URLs[0] != "stun:"+testenv.Address+":3478" || ice[1].Credential == "" {
		t.Errorf("the first server offers %+v", ice)
	}
	second, ice := servers()
	second.AwaitOutput("STUN and TURN are off.*--turn-listen")
	if len(ice) != 0 {
		t.Errorf("the second server offers %+v", ice)
	}
}

func TestSubPathMayBeStrippedOrPassedOn(t *testing.T) {
	s := serve(t, t.TempDir(), "--public-url=https://example.com/games/play")
	s.AwaitOutput(`Public: https://example.com/games/play/\n`)
	for _, base := range []string{s.url, s.url + "games/play/"} {
		visit(t, base).asGuest().join()
		if status, page := fetch(t, http.DefaultClient, base+"operator"); status != http.StatusOK || !strings.Contains(page, "Operator secret") {
			t.Errorf("%soperator answers %d", base, status)
		}
	}
}
