package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// link returns the entry's link, or an empty one. Joining explains a bad link.
func (e Entry) link() proto.Link {
	link, _ := proto.ParseLink(e.URL)
	return link
}

// InviteForFriends returns the invite that the entry's page would offer for a
// room: at the public address, or at the LAN's in place of localhost.
func (e Entry) InviteForFriends(ctx context.Context, room string) string {
	page := e.page(ctx)
	return proto.Link{Server: cmp.Or(page.PublicURL, page.LANURL, e.link().Server), Room: room}.String()
}

// page is what a game's page tells its script.
type page struct{ Server, PublicURL, LANURL string }

var bootData = regexp.MustCompile(`(?s)<script[^>]* id="boot">(.*?)</script>`)

// page reads the page at the entry's link. It is empty if there is none.
func (e Entry) page(ctx context.Context) page {
	const timeout, maxPageBytes = 5 * time.Second, 1 << 20
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// Not every static host serves a folder's index.
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.link().Server+"index.html", nil)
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
