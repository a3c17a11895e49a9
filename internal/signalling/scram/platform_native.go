//go:build !js

package scram

import "golang.org/x/text/unicode/norm"

func normalize(s string) string { return norm.NFKC.String(s) }

func breathe() {}
