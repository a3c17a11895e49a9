// Package translations has the catalogue in the other languages that Hindsight ships. They are model-translated.
package translations

import "embed"

// Files has one for each language, named for its tag.
//
//go:embed *.json
var Files embed.FS
