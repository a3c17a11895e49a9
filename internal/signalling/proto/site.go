package proto

const (
	// SiteFile is the name of a [Site], in JSON, beside a game's page.
	SiteFile = "hindsight.json"
	// SiteVersion rises only if a field of Site changes its meaning.
	SiteVersion = 1
)

// Site tells programs what a game's page tells its script. Any URL may be empty.
type Site struct {
	Version int `json:"version"`
	// Server is where the site's players meet, if not at its own address.
	Server string `json:"server"`
	// PublicURL, or else LANURL, is the base of invites.
	PublicURL string `json:"publicURL"`
	LANURL    string `json:"lanURL"`
}
