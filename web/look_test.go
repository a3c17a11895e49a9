package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// folder takes names and contents in turn.
func folder(files ...string) fs.FS {
	made := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		made[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return made
}

func withLook(text string, files ...string) Build {
	build := sample
	build.Look = folder(append(files, lookFile, text)...)
	return build
}

// everything returns the index and all that it names.
func everything(t *testing.T, site http.Handler) string {
	t.Helper()
	index := get(site, "/").Body.String()
	_, urls := named(t, index)
	all := []string{index}
	for _, url := range urls {
		r := get(site, "/"+url)
		if r.Code != http.StatusOK {
			t.Errorf("%s has status %d", url, r.Code)
		}
		all = append(all, r.Body.String())
	}
	return strings.Join(all, "\n")
}

func TestALookReachesThePageAsText(t *testing.T) {
	build := withLook("\uFEFF{\r\n"+`"description": "Run <b>\"fast\"", "colors": {"background": " FFEEDD ", "accent": "#102030"},
		"icon": "art\\my #1.svg", "preview": "card.PNG", "font": "type.woff2", "stylesheet": "./style.css"}`,
		"art/my #1.svg", "the icon", "card.PNG", "the card", "type.woff2", "the font", "style.css", "the sheet")
	got := everything(t, published(t, Config{PublicURL: "https://example.com/race/"}, build))
	for _, want := range []string{
		"Run &lt;b&gt;&#34;fast&#34;", "the icon", "the sheet", `"og:image" content="https://example.com/race/assets/`, "/type.woff2",
		"color-scheme: light; --background: #ffeedd; --surface: #ffffff; --text: #16181c; --accent: #102030; --highlight: #102030; --on-accent: #fff",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestAGameWithNoLookGetsNoneOfTheDemos(t *testing.T) {
	got := strings.ToLower(everything(t, published(t, Config{}, sample)))
	for _, word := range []string{"perihelion", "stars.svg", "orrery", "og:image"} {
		if strings.Contains(got, word) {
			t.Errorf("the page has %q", word)
		}
	}
}

func TestAWrongLookIsNamed(t *testing.T) {
	empty := sample
	empty.Look = folder("icon.svg", "")
	for want, build := range map[string]Build{
		"has no look.json":              empty,
		"look.json:2: invalid":          withLook("{\n,}"),
		`unknown field "colours"`:       withLook(`{"colours": {}}`),
		`"red; }" is not a colour`:      withLook(`{"colors": {"text": "red; }"}}`),
		"no file of exactly that name":  withLook(`{"icon": "Icon.svg"}`, "icon.svg", ""),
		`"../main.go" as the art`:       withLook(`{"art": "../main.go"}`),
		"preview, which must be one of": withLook(`{"preview": "a.svg"}`, "a.svg", ""),
		"goes over the limit of 16 MiB": withLook(`{}`, "huge.png", strings.Repeat("x", maxLookBytes)),
	} {
		if err := build.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		site := published(t, Config{Watch: true}, sample)
		site.Publish(build)
		if got := get(site, "/build").Body.String(); !strings.Contains(got, "the game's look") || !strings.Contains(got, "assets/game-") {
			t.Errorf("%s: open pages are told %s", want, got)
		}
	}
}

func FuzzLook(f *testing.F) {
	f.Add(`{"description": "x", "colors": {"background": "#ffffff", "accent": "000000"}, "backdrop": "a \".png", "font": "b.ttf"}`)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := readLook(withLook(text, `a ".png`, "", "b.ttf", "").Look)
		if err != nil {
			return
		}
		for _, url := range []string{l.Icon, l.Art, l.Preview, l.Backdrop, l.Font, l.Stylesheet} {
			if url != "" && (!strings.HasPrefix(url, "assets/") || strings.ContainsAny(url, `"\ <`)) {
				t.Errorf("a file has the URL %q", url)
			}
		}
		if sheet := string(l.files[l.Sheets[0]].data); strings.Count(sheet, "}") != strings.Count(sheet, "\n") {
			t.Errorf("the variables are %s", sheet)
		}
	})
}

func TestOnlyChangedFilesGetNewURLs(t *testing.T) {
	listed := func(level string) (start boot, out string) {
		build := sample
		build.Files, out = folder("level.txt", level, "music/theme.ogg", "la la", ".git/config", "hidden"), t.TempDir()
		if err := WriteStatic(out, build, Config{Server: "https://play.example.com"}); err != nil {
			t.Fatal(err)
		}
		start, _ = named(t, get(published(t, Config{}, build), "/").Body.String())
		return start, out
	}
	before, _ := listed("one")
	after, out := listed("three")
	if len(after.Files) != 2 || before.Files[0] == after.Files[0] || before.Files[1] != after.Files[1] || before.Edition == after.Edition {
		t.Fatalf("%+v became %+v", before, after)
	}
	if want := len(sample.WASM) + len("three"+"la la"); after.Bytes != want {
		t.Errorf("the bar counts to %d, want %d", after.Bytes, want)
	}
	if data, err := os.ReadFile(filepath.Join(out, after.Files[1].URL)); string(data) != "la la" {
		t.Errorf("the static site has %q: %v", data, err)
	}
}

func TestAnAuthorsRoutesNeedWatch(t *testing.T) {
	successor := func(site http.Handler, opened string) string {
		response := httptest.NewRecorder()
		site.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/build?old=A&opened="+opened, nil))
		return response.Body.String()
	}
	hosted, watched := published(t, Config{}, sample), published(t, Config{Watch: true}, sample)
	if code := get(hosted, "/dev").Code; code != http.StatusNotFound || successor(hosted, "B") == "B" {
		t.Errorf("a host's site has /dev (status %d), or moves rooms", code)
	}
	if code := get(watched, "/dev").Code; code != http.StatusOK {
		t.Errorf("/dev has status %d", code)
	}
	moves := successor(watched, "B") + successor(watched, "C")
	watched.Publish(Build{WASM: []byte("edited")})
	if moves += successor(watched, "D"); moves != "BBD" {
		t.Errorf("players moved to the rooms %s", moves)
	}
}
