package entry

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// firstReleasePage is the start of an index.html that the first release built.
func firstReleasePage(tb testing.TB) string {
	page, err := os.ReadFile("testdata/first-release.html")
	testenv.Check(tb, err)
	return string(page)
}

func TestSiteNamesItsServer(t *testing.T) {
	const inFile, inPage = "https://file.example/", "https://signal.example/"
	const file = `{"version":1,"server":"` + inFile + `","later":true}`
	page := firstReleasePage(t)
	for name, c := range map[string]struct{ file, page, want string }{
		"the file comes first":          {file, page, inFile},
		"the first release has no file": {"", page, inPage},
		"the page is served for any":    {page, page, inPage},
		"the file is of a later kind":   {`{"version":2,"server":"` + inFile + `"}`, page, inPage},
		"the host minified the page":    {"", `<!-- <script id="boot">{}</script> --><SCRIPT id=boot>{"server":"` + inPage + `"}</SCRIPT>`, inPage},
		"another page":                  {"", "<p id=boot>{}", ""},
		"nothing":                       {},
	} {
		files := map[string]string{"/game/hindsight.json": c.file, "/game/index.html": c.page}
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
		site, ok := parseSiteFile([]byte(file))
		data, _ := json.Marshal(site)
		if again, okAgain := parseSiteFile(data); again != site || okAgain != ok || !ok && site != (proto.Site{}) {
			t.Errorf("%+v, %t came back as %+v, %t", site, ok, again, okAgain)
		}
	})
}

func FuzzParsePage(f *testing.F) {
	f.Add(firstReleasePage(f))
	f.Add(`<script id="boot">{"server":"https://example.com/","publicURL":7}</script>`)
	f.Fuzz(func(t *testing.T, page string) {
		site := parsePage([]byte(page))
		data, _ := json.Marshal(site)
		if again := parsePage([]byte(`<script id="boot">` + string(data) + `</script>` + page)); again != site {
			t.Errorf("%+v came back as %+v", site, again)
		}
	})
}
