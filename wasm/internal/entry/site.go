package entry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"time"

	"golang.org/x/net/html"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// InviteForFriends returns the invite that the entry's page would offer for a
// room: at the public address, or at the LAN's in place of localhost.
func InviteForFriends(ctx context.Context, e job.Entry, room string) string {
	folder := Link(e).Server
	site := readSite(ctx, folder)
	return proto.Link{Server: cmp.Or(site.PublicURL, site.LANURL, folder), Room: room}.String()
}

// readSite returns what the site in a folder says of itself. That is empty if
// there is no site.
func readSite(ctx context.Context, folder string) proto.Site {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if site, ok := parseSiteFile(fetch(ctx, folder+proto.SiteFile)); ok {
		return site
	}
	// A site of the first release has only its page. Not every static host serves
	// that as the folder's index.
	return parsePage(fetch(ctx, folder+"index.html"))
}

// fetch returns the start of a file, or nil if there is none.
func fetch(ctx context.Context, url string) []byte {
	const maxBytes = 1 << 20
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(response.Body, maxBytes)) // The start of it may be enough.
	return data
}

func parseSiteFile(data []byte) (site proto.Site, ok bool) {
	if json.Unmarshal(data, &site) != nil || site.Version != proto.SiteVersion {
		return proto.Site{}, false
	}
	return site, true
}

// parsePage reads the JSON that a page has for its script.
func parsePage(page []byte) (site proto.Site) {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		if isBootScript(tokens.Token()) {
			if tokens.Next() != html.TextToken || json.Unmarshal(tokens.Text(), &site) != nil {
				break
			}
			return site
		}
	}
	return proto.Site{}
}

func isBootScript(t html.Token) bool {
	return t.Type == html.StartTagToken && t.Data == "script" && slices.Contains(t.Attr, html.Attribute{Key: "id", Val: "boot"})
}
