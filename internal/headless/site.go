package headless

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/proto"
)

// bootData finds what a page tells its script.
var bootData = regexp.MustCompile(`(?s)<script[^>]* id="boot">(.*?)</script>`)

// behindSite turns a link to a static site into one to the server that the site
// uses, if it is such a link.
func behindSite(ctx context.Context, text string) (string, bool) {
	const timeout, maxPageBytes = 5 * time.Second, 1 << 20
	link, err := proto.ParseLink(text)
	if err != nil {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// Not every static host serves a folder's index.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.Server+"index.html", nil)
	if err != nil {
		return "", false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(io.LimitReader(response.Body, maxPageBytes)) // The start of it may be enough.

	var boot struct{ Server string }
	if found := bootData.FindSubmatch(page); found == nil || json.Unmarshal(found[1], &boot) != nil || boot.Server == "" {
		return "", false
	}
	link.Server = boot.Server
	return link.String(), true
}
