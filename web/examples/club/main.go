// Club is a site with members of its own. It logs them in to a game, pairs them as they come, and lists their results.
// docs/members.md says how to run it.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/hindsight-netplay/hindsight/signal"
)

var (
	mu      sync.Mutex
	members []string
	results = map[string]signal.Result{} // One may come twice, with the same ID.
)

func main() {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(os.Getenv("HINDSIGHT_LOGIN_SECRET"))}, nil)
	hook, err2 := webhooks.NewWebhook(os.Getenv("HINDSIGHT_RESULTS_SECRET"))
	if err = cmp.Or(err, err2); err != nil {
		log.Fatal(err)
	}
	handle("GET /{$}", func(w http.ResponseWriter, r *http.Request) error {
		return page.Execute(w, map[string]any{"Game": cmp.Or(os.Getenv("GAME"), "http://localhost:8080/"), "Name": r.FormValue("name"), "Results": results})
	})
	handle("POST /token", func(w http.ResponseWriter, r *http.Request) error {
		name := r.FormValue("name") // A real site knows this from its own login, and takes nobody's word for it.
		if !slices.Contains(members, name) {
			members = append(members, name)
		}
		n := slices.Index(members, name)
		token, err := jwt.Signed(signer).Claims(map[string]any{
			"sub": fmt.Sprint("member-", n), "name": name, "room": fmt.Sprint("table ", n/2+1), "aud": "hindsight", "exp": time.Now().Add(time.Minute).Unix(),
		}).Serialize()
		_, _ = io.WriteString(w, token)
		return err
	})
	handle("POST /results", func(w http.ResponseWriter, r *http.Request) error {
		var event struct{ Data signal.Result }
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err = cmp.Or(err, hook.Verify(body, r.Header), json.Unmarshal(body, &event)); err == nil && event.Data.Verified {
			results[event.Data.ID] = event.Data
		}
		return err
	})
	site := http.Server{Addr: cmp.Or(os.Getenv("ADDR"), "localhost:3000"), ReadTimeout: 10 * time.Second}
	log.Print("The club is at http://", site.Addr)
	log.Fatal(site.ListenAndServe())
}

func handle(pattern string, serve func(http.ResponseWriter, *http.Request) error) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if err := serve(w, r); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	})
}

var page = template.Must(template.New("").Parse(`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>The club</title><link rel="icon" href="data:,"><h1>The club</h1>
{{if .Name}}<script src="{{.Game}}embed.js" async></script>
<hindsight-game id="game" src="{{.Game}}" token style="height: 80vh"></hindsight-game>
<script>
  game.addEventListener("hindsight-token", async () => {
    const answer = await fetch("/token", { method: "POST", body: new URLSearchParams({ name: {{.Name}} }) });
    game.setAttribute("token", await answer.text());
  });
</script>
{{else}}<form><label>Your name <input name="name" required></label> <button>Log in</button></form>{{end}}
<ul>{{range .Results}}<li>{{.Room}}: {{range .Members}}{{.Name}} ({{.Subject}}) {{.Fate}}, rated {{.Rating}}. {{end}}
<a href="{{.ReplayPage}}">Replay</a></li>{{end}}</ul>`))
