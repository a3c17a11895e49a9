package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// certificate is a self-signed one for this machine, in files.
type certificate struct {
	cert, key string
	roots     *x509.CertPool
}

func writeCertificate(t *testing.T, dir string) certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}, net.ParseIP(testenv.Address)}}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testenv.Check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	testenv.Check(t, err)
	c := certificate{filepath.Join(dir, "fullchain.pem"), filepath.Join(dir, "key.pem"), x509.NewCertPool()}
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	c.roots.AppendCertsFromPEM(certPEM)
	testenv.Check(t, os.WriteFile(c.cert, certPEM, 0o600))
	testenv.Check(t, os.WriteFile(c.key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	return c
}

// client trusts only this certificate, and shakes hands for each request.
func (c certificate) client() *http.Client {
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: c.roots}, DisableKeepAlives: true}}
}

func (c certificate) trustedBy(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+c.cert)
	return cmd
}

// play has a second bot join the first by its invite, for a second of a match that
// goes through the server's socket.
func (c certificate) play(t *testing.T, invite string) {
	t.Helper()
	succeeds(t, c.trustedBy(hindsight("bot", invite, "--no-webrtc", "--frames=60")))
}

func (c certificate) openRoom(t *testing.T, url string) (invite string) {
	t.Helper()
	bot := testenv.Start(t, c.trustedBy(hindsight("bot", url, "--no-webrtc", "--players=2", "--json")))
	return bot.AwaitOutput(`"link":"([^"]+)"`)
}

func awaitListener(t testing.TB, address string) {
	t.Helper()
	testenv.Eventually(t, address+" to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func TestCertificateFilesAndTheirRenewal(t *testing.T) {
	t.Parallel()
	testenv.NeedPrivate(t)
	dir := t.TempDir()
	old := writeCertificate(t, dir)
	key, err := os.ReadFile(old.key)
	testenv.Check(t, err)
	asOnWindows := "\ufeff" + strings.ReplaceAll(string(key), "\n", "\r\n")
	testenv.Check(t, os.WriteFile(old.key, []byte(asOnWindows), 0o600))
	s := serve(t, t.TempDir(), "--tls-cert", old.cert, "--tls-key", old.key)
	invite := old.openRoom(t, s.url)
	old.play(t, invite)

	testenv.Check(t, os.WriteFile(old.key, []byte("half written"), 0o600))
	fetch(t, old.client(), s.url+"healthz")
	s.AwaitOutput("the old one stays")
	renewed := writeCertificate(t, dir)
	testenv.Check(t, os.Chtimes(renewed.cert, time.Time{}, time.Now().Add(time.Minute))) // File times can be coarse.
	fetch(t, renewed.client(), s.url+"healthz")
}

// Pebble is Let's Encrypt's server for tests. It checks the challenge for real.
func TestAutomaticCertificate(t *testing.T) {
	t.Parallel()
	testenv.NeedPrivate(t)
	pebble := testenv.Need(t, "pebble", "install pebble")
	unshare := testenv.Need(t, "unshare", "install util-linux")
	const domain = "play.example.test"
	dir, data, port, authority := t.TempDir(), t.TempDir(), testenv.FreePort(t), "127.0.0.1:"+testenv.FreePort(t)
	own := writeCertificate(t, dir)
	testenv.Check(t, os.WriteFile(dir+"/hosts", []byte("127.0.0.1 "+domain+"\n"), 0o600))
	testenv.Check(t, os.WriteFile(dir+"/pebble.json", fmt.Appendf(nil,
		`{"pebble": {"listenAddress": %q, "certificate": %q, "privateKey": %q, "tlsPort": %s}}`, authority, own.cert, own.key, port), 0o600))
	cmd := exec.Command(unshare, "--mount", "sh", "-ec", `mount --bind "$0/hosts" /etc/hosts; exec "$1" -config "$0/pebble.json"`, dir, pebble)
	cmd.Env = append(os.Environ(), "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0")
	testenv.Start(t, cmd)
	awaitListener(t, authority)

	issuer := func(directory string) string {
		s := testenv.Start(t, own.trustedBy(serveCommand(data, "--listen=127.0.0.1:"+port, "--auto-tls", "--public-url=https://"+domain, "--acme-url", directory)))
		defer s.Kill()
		s.AwaitOutput(`serving.\n  Public: https://` + domain) // and no link that would fail
		// Pebble makes up a root at each start, so the test reads the certificate itself.
		conn, err := tls.Dial("tcp", "127.0.0.1:"+port, &tls.Config{ServerName: domain, InsecureSkipVerify: true})
		testenv.Check(t, err)
		defer conn.Close()
		leaf := conn.ConnectionState().PeerCertificates[0]
		testenv.Check(t, leaf.VerifyHostname(domain))
		return leaf.Issuer.CommonName
	}
	first := issuer("https://" + authority + "/dir")
	if cached := issuer("https://" + authority + "/gone"); !strings.Contains(first, "Pebble") || cached != first {
		t.Errorf("issued by %q, and after a restart by %q", first, cached)
	}
}

func TestBehindNginxAsDocumented(t *testing.T) {
	t.Parallel()
	testenv.NeedPrivate(t)
	dir, front := t.TempDir(), testenv.Address+":"+testenv.FreePort(t)
	c, public := writeCertificate(t, dir), "https://"+front+"/play/"
	s := serve(t, t.TempDir(), "--public-url", public, "--trusted-proxy=127.0.0.1", "--log-level=debug")

	startNginx(t, dir, front, documented(t, "hosting.md", "nginx"), map[string]string{
		"listen 443": "listen " + front, "/etc/ssl/example.com": dir, "http://127.0.0.1:8080/": s.url,
		"timeout 60s": "timeout 13s", // just longer than a heartbeat
	})

	if status, page := fetch(t, c.client(), public+"operator"); status != http.StatusOK || !strings.Contains(page, "Operator secret") {
		t.Errorf("the operators' page answers %d", status)
	}
	invite := c.openRoom(t, public)
	s.AwaitOutput(`room opened.* address=` + testenv.Address) // the player's, not the proxy's
	if !strings.HasPrefix(invite, public+"#") {
		t.Errorf("the invite is %s", invite)
	}

	// A bot would hide a cut by reconnecting, so the log must show just one join.
	idleSince := time.Now()
	testenv.Eventually(t, "the lobby to idle past the proxy's timeout", func() bool { return time.Since(idleSince) > 15*time.Second })
	if joins := strings.Count(s.Stderr.String(), "msg=joined"); joins != 1 {
		t.Errorf("the idle bot joined %d times", joins)
	}
	c.play(t, invite)
}

// startNginx runs a documented site, with some of its text replaced.
func startNginx(tb testing.TB, dir, front, site string, replacements map[string]string) {
	tb.Helper()
	for old, with := range replacements {
		if !strings.Contains(site, old) {
			tb.Fatalf("the documented config has no %q", old)
		}
		site = strings.ReplaceAll(site, old, with)
	}
	config := "daemon off; master_process off; user root; pid pid; events {} http { access_log off;"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path temp;"
	}
	testenv.Check(tb, os.WriteFile(dir+"/nginx.conf", []byte(config+site+"}"), 0o600))
	testenv.Start(tb, exec.Command(testenv.Need(tb, "nginx", "install nginx"), "-p", dir, "-c", "nginx.conf", "-e", "stderr"))
	awaitListener(tb, front)
}
