package entry

import (
	"encoding/json"
	"testing"
)

func FuzzParsePage(f *testing.F) {
	f.Add(`<script type="application/json" id="boot">{"server":"https://example.com/"}</script>`)
	f.Add(`<script id="boot">{"server":"https://example.com/","publicURL":7}</script>`)
	f.Fuzz(func(t *testing.T, html string) {
		p := parsePage([]byte(html))
		data, _ := json.Marshal(p)
		if again := parsePage([]byte(`<script id="boot">` + string(data) + `</script>` + html)); again != p {
			t.Errorf("%+v came back as %+v", p, again)
		}
	})
}
