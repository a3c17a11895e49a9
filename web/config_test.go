package web

import (
	"strings"
	"testing"
)

// What a host types ends up in a header, and must add nothing to it.
func FuzzConfig(f *testing.F) {
	f.Add(" https://Example.com:8443/games/index.html ", "example.com")
	f.Add("http://[::1]:8080", "a; script-src *")
	f.Fuzz(func(t *testing.T, url, host string) {
		directives := strings.Count(Config{}.policy(""), ";")
		config, err := Config{Server: url, Embedders: []string{url}}.cleaned()
		if err != nil {
			config = Config{}
		}
		policy := config.policy(host) + strings.Join(config.Embedders, " ")
		if strings.Count(policy, ";") != directives || strings.ContainsAny(policy, ",\r\n") {
			t.Errorf("%q at %q gives %q", url, host, policy)
		}
	})
}
