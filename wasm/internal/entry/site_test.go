package entry

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestSiteNamesItsServer(t *testing.T) {
	const server = "https://file.example/"
	for name, c := range map[string]struct{ file, want string }{
		"a site":               {`{"version":1,"server":"` + server + `","later":true}`, server},
		"a page for any path":  {"<p>Not found", ""},
		"a site of later kind": {`{"version":2,"server":"` + server + `"}`, ""},
		"nothing":              {},
	} {
		files := map[string]string{"/game/hindsight.json": c.file}
		host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if files[r.URL.Path] == "" {
				w.WriteHeader(http.StatusNotFound)
			}
			_, _ = io.WriteString(w, files[r.URL.Path])
		}))
		if got := readSite(t.Context(), host.URL+"/game/").Server; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		host.Close()
	}
}

func FuzzParseSiteFile(f *testing.F) {
	f.Add(`{"version":1,"server":"https://example.com/"}`)
	f.Add(`{"version":1,"server":"https://example.com/","publicURL":7}`)
	f.Fuzz(func(t *testing.T, file string) {
		site := parseSiteFile([]byte(file))
		data, _ := json.Marshal(site)
		if again := parseSiteFile(data); again != site {
			t.Errorf("%+v came back as %+v", site, again)
		}
	})
}
