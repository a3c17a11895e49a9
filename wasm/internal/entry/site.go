package entry

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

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
	return parseSiteFile(fetch(ctx, folder+proto.SiteFile))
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
	data, _ := io.ReadAll(io.LimitReader(response.Body, maxBytes)) // A part of it does not parse.
	return data
}

func parseSiteFile(data []byte) (site proto.Site) {
	if json.Unmarshal(data, &site) != nil || site.Version != proto.SiteVersion {
		return proto.Site{}
	}
	return site
}
