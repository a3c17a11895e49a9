package main

import (
	"net/netip"
	"strings"
	"testing"
)

func FuzzFlagValues(f *testing.F) {
	for _, text := range []string{" HTTPS://Example.com/play ", "10.0.0.0/8", "::1", "50000 - 50999", "5000", "512KiB"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var (
			url, again webURL
			addresses  ipRange
			ports      portRange
			most       limit
			size       byteSize
		)
		data := []byte(text)
		if url.UnmarshalText(data) == nil && url.Host != "" {
			if !strings.HasSuffix(url.Path, "/") || again.UnmarshalText([]byte(url.String())) != nil || again.String() != url.String() {
				t.Errorf("%q became %q, and then %q", text, url.String(), again.String())
			}
		}
		if addresses.UnmarshalText(data) == nil && !netip.Prefix(addresses).IsValid() {
			t.Errorf("%q gave no range of addresses", text)
		}
		if ports.UnmarshalText(data) == nil && (ports.min == 0 || ports.min > ports.max) {
			t.Errorf("%q gave the ports %v", text, ports)
		}
		if most.UnmarshalText(data) == nil && most < 1 || size.UnmarshalText(data) == nil && size < 1 {
			t.Errorf("%q gave the limit %d and the size %d", text, most, size)
		}
	})
}
