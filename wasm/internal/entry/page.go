package entry

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// InviteForFriends returns the invite that the entry's page would offer for a
// room: at the public address, or at the LAN's in place of localhost.
func InviteForFriends(ctx context.Context, e job.Entry, room string) string {
	page := readPage(ctx, Link(e).Server)
	return proto.Link{Server: cmp.Or(page.PublicURL, page.LANURL, Link(e).Server), Room: room}.String()
}

// page is what a game's page tells its script.
type page struct{ Server, PublicURL, LANURL string }

var bootData = regexp.MustCompile(`(?s)<script[^>]* id="boot">(.*?)</script>`)

// readPage reads the page in a folder. It is empty if there is none.
func readPage(ctx context.Context, folder string) page {
	const timeout, maxPageBytes = 5 * time.Second, 1 << 20
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// Not every static host serves a folder's index.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, folder+"index.html", nil)
	if err != nil {
		return page{}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return page{}
	}
	defer response.Body.Close()
	html, _ := io.ReadAll(io.LimitReader(response.Body, maxPageBytes)) // The start of it may be enough.
	return parsePage(html)
}

func parsePage(html []byte) (p page) {
	if found := bootData.FindSubmatch(html); found == nil || json.Unmarshal(found[1], &p) != nil {
		return page{}
	}
	return p
}
