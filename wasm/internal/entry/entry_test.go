package entry

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/web"
)

const code = "ACFH-JKMQ-RTWX"

func TestInviteIsOneThatFriendsCanOpen(t *testing.T) {
	for want, config := range map[string]web.Config{
		"http://192.0.2.7:8080/#":     {LANURL: "http://192.0.2.7:8080"},
		"https://example.com/games/#": {LANURL: "http://192.0.2.7:8080", PublicURL: "https://example.com/games"},
	} {
		site, err := web.New(config)
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewServer(site)
		if got := InviteForFriends(t.Context(), job.Entry{URL: server.URL}, code); got != want+code {
			t.Errorf("got %s, want %s", got, want+code)
		}
		server.Close()
	}

	noPage := httptest.NewServer(http.NotFoundHandler())
	defer noPage.Close()
	if got := InviteForFriends(t.Context(), job.Entry{URL: noPage.URL}, code); got != noPage.URL+"/#"+code {
		t.Errorf("a server with no page gave %s", got)
	}
}

func TestResumeFileServesOnlyItsOwnRoom(t *testing.T) {
	const server, invite = "http://example.com/", "http://example.com/#" + code
	file := filepath.Join(t.TempDir(), "seat")
	if err := os.WriteFile(file, []byte("\uFEFF"+invite+" \r\nTOKEN\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ url, link, token string }{
		{invite, invite, "TOKEN"},
		{server, invite, "TOKEN"},
		{server + "#3467-9ACF-HJKM", server + "#3467-9ACF-HJKM", ""},
		{"http://example.org/#" + code, "http://example.org/#" + code, ""},
	} {
		if link, token, err := recall(job.Entry{URL: c.url, Resume: file}); link != c.link || token != c.token || err != nil {
			t.Errorf("%s gave %s, %q, %v", c.url, link, token, err)
		}
	}
}

func FuzzResumeFile(f *testing.F) {
	const server = "http://example.com/"
	f.Add(server + "#" + code + "\nTOKEN\n")
	f.Add("my own notes")
	file := filepath.Join(f.TempDir(), "seat")
	f.Fuzz(func(t *testing.T, contents string) {
		if err := os.WriteFile(file, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		link, token, err := recall(job.Entry{URL: server, Resume: file})
		if err == nil && (Link(job.Entry{URL: link}).Server != server || (token == "") != (link == server)) {
			t.Errorf("%q led to %s with the token %q", contents, link, token)
		}
	})
}
