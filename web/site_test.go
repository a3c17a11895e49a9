package web

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

var sample = Build{Title: "Race", WASM: bytes.Repeat([]byte("\x00asm race "), 500), Exec: []byte("// exec 1")}

func published(t *testing.T, config Config, build Build) *Site {
	t.Helper()
	site, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	site.Publish(build)
	return site
}

func get(site http.Handler, url string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, url, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	site.ServeHTTP(response, request)
	return response
}

// named returns what an index tells its script, and every URL that it names.
func named(t *testing.T, index string) (start boot, urls []string) {
	t.Helper()
	data := regexp.MustCompile(`id="boot">(.*)</script>`).FindStringSubmatch(index)
	if data == nil || json.Unmarshal([]byte(data[1]), &start) != nil {
		t.Fatalf("no boot data in %.600s", index)
	}
	for _, match := range regexp.MustCompile(`(?:src|href)="([^"#]+)"`).FindAllStringSubmatch(index, -1) {
		urls = append(urls, match[1])
	}
	return start, append(urls, start.WASM, start.Exec)
}

func gunzip(t *testing.T, data io.Reader) []byte {
	t.Helper()
	reader, err := gzip.NewReader(data)
	if err != nil {
		t.Fatal(err)
	}
	plain, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func TestAssetsAreRelativeAndCachedForGood(t *testing.T) {
	site := http.StripPrefix("/games/race", published(t, Config{}, sample))
	index := get(site, "/games/race/")
	if got := index.Header().Get("Cache-Control"); got != "no-cache" {
		t.Errorf("the index has Cache-Control %q", got)
	}
	_, urls := named(t, index.Body.String())
	for _, url := range urls {
		r := get(site, "/games/race/"+url)
		if r.Code != http.StatusOK || r.Header().Get("Content-Type") == "" || !strings.Contains(r.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("%s: status %d, headers %v", url, r.Code, r.Header())
		}
	}
	if r := get(site, "/games/race/", "If-None-Match", index.Header().Get("ETag")); r.Code != http.StatusNotModified {
		t.Errorf("an unchanged index has status %d", r.Code)
	}
}

func TestUpgradeNeverMixesBuilds(t *testing.T) {
	site := published(t, Config{}, sample)
	index := get(site, "/")
	old, _ := named(t, index.Body.String())
	site.Publish(Build{WASM: []byte("new game"), Exec: []byte("// exec 2")})

	next, _ := named(t, get(site, "/", "If-None-Match", index.Header().Get("ETag")).Body.String())
	if got := get(site, "/"+next.Exec).Body.String(); got != "// exec 2" {
		t.Errorf("the new index leads to %q", got)
	}
	for _, url := range []string{old.WASM, old.Exec} {
		if r := get(site, "/"+url); r.Code != http.StatusNotFound || strings.Contains(r.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("the old %s has status %d", url, r.Code)
		}
	}
}

func TestEncodingFollowsTheClient(t *testing.T) {
	site := published(t, Config{}, sample)
	start, _ := named(t, get(site, "/").Body.String())
	for accept, want := range map[string]string{
		"gzip, deflate, br, zstd": "br", "gzip, deflate": "gzip", "BR;q=0.5": "br", "br; q=0, gzip": "gzip", "": "", "zebra": "",
	} {
		r := get(site, "/"+start.WASM, "Accept-Encoding", accept)
		if got := r.Header().Get("Content-Encoding"); got != want {
			t.Fatalf("Accept-Encoding %q gave %q, want %q", accept, got, want)
		}
		plain := r.Body.Bytes()
		switch want {
		case "br":
			plain, _ = io.ReadAll(brotli.NewReader(r.Body))
		case "gzip":
			plain = gunzip(t, r.Body)
		}
		if !bytes.Equal(plain, sample.WASM) || r.Header().Get("Content-Type") != "application/wasm" {
			t.Errorf("Accept-Encoding %q did not give the game", accept)
		}
	}
}

func TestBuildBringsItsOwnBrotli(t *testing.T) {
	build := sample
	build.Brotli = []byte("compressed at leisure")
	site := published(t, Config{}, build)
	start, _ := named(t, get(site, "/").Body.String())
	if got := get(site, "/"+start.WASM, "Accept-Encoding", "br").Body.String(); got != string(build.Brotli) {
		t.Errorf("got %q", got)
	}
}

func TestPolicy(t *testing.T) {
	config := Config{Server: " HTTPS://Signal.example:8443/a ", Embedders: []string{"https://blog.example/post", "https://*.games.example"}}
	policy := get(published(t, config, sample), "/").Header().Get("Content-Security-Policy")
	for _, want := range []string{
		"default-src 'none';", "script-src 'self' 'wasm-unsafe-eval' blob:;", "connect-src 'self' wss://signal.example:8443 https://signal.example:8443;",
		"frame-ancestors 'self' https://blog.example https://*.games.example",
	} {
		if !strings.Contains(policy, want) {
			t.Errorf("%q lacks %q", policy, want)
		}
	}
	if policy := get(published(t, Config{}, sample), "/").Header().Get("Content-Security-Policy"); strings.Contains(policy, "frame-ancestors") {
		t.Errorf("by default the policy restricts embedding: %q", policy)
	}
}

func TestBadAddressesAreRefusedByName(t *testing.T) {
	for _, text := range []string{"example.com", "ftp://example.com", "https://", "https://a.example;script-src", "*"} {
		for _, config := range []Config{{PublicURL: text}, {Server: text}, {Embedders: []string{text}}} {
			if _, err := New(config); err == nil || !strings.Contains(err.Error(), text) {
				t.Errorf("%+v gave %v", config, err)
			}
		}
	}
}

func TestPublicURLIsAFolderOrItsIndex(t *testing.T) {
	for _, test := range [][2]string{
		{"https://a.example/race", "https://a.example/race/"}, {" https://A.example/race/\r\n", "https://a.example/race/"},
		{"https://a.example/race/index.html", "https://a.example/race/index.html"}, {"https://Müller.example", "https://xn--mller-kva.example/"},
	} {
		text, want := test[0], test[1]
		if start, _ := named(t, get(published(t, Config{PublicURL: text}, sample), "/").Body.String()); start.PublicURL != want {
			t.Errorf("%q became %q", text, start.PublicURL)
		}
	}
}

func TestLANAddressIsToldOnlyToLocalVisitors(t *testing.T) {
	site := published(t, Config{LANURL: "http://192.0.2.7:8080"}, sample)
	for host, want := range map[string]string{"localhost:8080": "http://192.0.2.7:8080/", "[::1]:8080": "http://192.0.2.7:8080/", "example.com": ""} {
		if start, _ := named(t, get(site, "http://"+host+"/").Body.String()); start.LANURL != want {
			t.Errorf("%s is told %q, want %q", host, start.LANURL, want)
		}
		if got := get(site, "http://"+host+"/hindsight.json").Body.String(); got != `{"version":1,"server":"","publicURL":"","lanURL":"`+want+`"}` {
			t.Errorf("a program at %s is told %s", host, got)
		}
	}
}

func TestTitleStaysText(t *testing.T) {
	const title = `</script><img src=x>"`
	index := get(published(t, Config{}, Build{Title: title}), "/").Body.String()
	if start, _ := named(t, index); start.Title != title || strings.Contains(index, "<img src=x>") {
		t.Errorf("the title came out as %q", start.Title)
	}
}

func TestFailureLastsUntilTheNextBuild(t *testing.T) {
	site := published(t, Config{Watch: true}, sample)
	site.Fail("main.go:3: undefined: x")
	if got := get(site, "/build").Body.String(); !strings.Contains(got, "undefined: x") {
		t.Errorf("after Fail: %s", got)
	}
	site.Publish(sample)
	if got := get(site, "/build").Body.String(); !strings.Contains(got, `"failure":""`) {
		t.Errorf("after Publish: %s", got)
	}
}

func TestEmbedScriptIsSmall(t *testing.T) {
	r := get(published(t, Config{}, sample), "/embed.js", "Accept-Encoding", "gzip")
	if size := r.Body.Len(); size >= 5000 || !bytes.Contains(gunzip(t, r.Body), []byte("hindsight-game")) {
		t.Errorf("embed.js has status %d, and %d bytes gzipped", r.Code, size)
	}
}

func TestStaticSiteIsWhole(t *testing.T) {
	dir := t.TempDir()
	if err := WriteStatic(dir, sample, Config{}); err == nil {
		t.Error("a site with no signalling server was written")
	}
	if err := WriteStatic(dir, sample, Config{Server: "https://signal.example"}); err != nil {
		t.Fatal(err)
	}
	index, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	start, urls := named(t, string(index))
	for _, url := range append(urls, "embed.js") {
		data, err := os.ReadFile(filepath.Join(dir, url))
		if err != nil {
			t.Error(err)
		} else if url == start.WASM && !bytes.Equal(gunzip(t, bytes.NewReader(data)), sample.WASM) {
			t.Error("the game is not the one given")
		}
	}
	if start.Server != "https://signal.example/" || !bytes.Contains(index, []byte("wss://signal.example")) {
		t.Errorf("the page or its policy lacks the server: %+v", start)
	}
	const want = `{"version":1,"server":"https://signal.example/","publicURL":"","lanURL":""}`
	if got, err := os.ReadFile(filepath.Join(dir, "hindsight.json")); string(got) != want {
		t.Errorf("hindsight.json is %q, %v", got, err)
	}
}
