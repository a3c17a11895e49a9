package proto

import (
	"errors"
	"strings"
	"testing"
)

const code = "ACFH-JKM3-467Y"

func TestParseLink(t *testing.T) {
	for text, want := range map[string]Link{
		code:                   {Room: code},
		"acfhjkm3467y":         {Room: code},
		" acfh jkm3  467y\r\n": {Room: code},
		"ACFH–JKM3—467Y.":      {Room: code},
		"#acfh-jkm3-467y":      {Room: code},

		"http://10.0.0.5:8080/#" + code:                     {"http://10.0.0.5:8080/", code},
		" <HTTPS://Example.com/Play#acfh%20jkm3%20467y>":    {"https://example.com/Play/", code},
		"https://example.com/a/index.html?x=1#" + code:      {"https://example.com/a/", code},
		"https://example.com/post#hindsight=" + code:        {"https://example.com/post/", code},
		"example.com#" + code + ").":                        {"http://example.com/", code},
		"https://example.com/%23" + code:                    {"https://example.com/", code},
		"https://example.com/#" + code + "?utm_source=chat": {"https://example.com/", code},
		"https://example.com/?room=" + code:                 {"https://example.com/", code},
		"Come: https://example.com/#" + code + " (quick!)":  {"https://example.com/", code},
		"The code is " + code + ", hurry.":                  {Room: code},
		"localhost:8080":                                    {Server: "http://localhost:8080/"},
		"wss://[::1]:8443//#":                               {Server: "https://[::1]:8443/"},
	} {
		if got, err := ParseLink(text); got != want || err != nil {
			t.Errorf("ParseLink(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestParseLinkNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "12 letters",
		"ACFH-JKM3":                "12 letters",
		"ACFH-JKM3-467O":           "“O”",
		"http://example.com/#oops": "“O”",
		"ftp://example.com/":       "not a link",
		"http:///#" + code:         "not a link",
		"see http://example.com":   "not a link",
	} {
		_, err := ParseLink(text)
		if refusal, ok := errors.AsType[*Error](err); !ok || !strings.Contains(refusal.Text, want) {
			t.Errorf("ParseLink(%q) fails with %v, want %q", text, err, want)
		}
	}
}

func TestSocketURL(t *testing.T) {
	if got := (Link{"https://example.com/play/", code}).Socket(); got != "wss://example.com/play/ws" {
		t.Error(got)
	}
}

func TestNewCodeUsesEverySymbolInEveryPlace(t *testing.T) {
	seen := map[[2]int]bool{}
	for range 2000 {
		code := NewCode()
		if parsed, err := ParseCode(code); parsed != code {
			t.Fatalf("%q parses as %q, %v", code, parsed, err)
		}
		for i, symbol := range strings.ReplaceAll(code, "-", "") {
			seen[[2]int{i, int(symbol)}] = true
		}
	}
	if len(seen) != codeSymbols*len(codeAlphabet) {
		t.Errorf("saw %d of %d", len(seen), codeSymbols*len(codeAlphabet))
	}
}

func FuzzParseLink(f *testing.F) {
	f.Add("https://example.com/a/index.html?x=1#room=" + code)
	f.Add("acfh jkm3 467y")
	f.Fuzz(func(t *testing.T, text string) {
		link, err := ParseLink(text)
		if err != nil {
			return
		}
		if again, err := ParseLink(link.String()); link.Server != "" && (again != link || err != nil) {
			t.Errorf("%q gave %q, which gives %q, %v", text, link, again, err)
		}
		if again, _ := ParseCode(link.Room); again != link.Room || link == (Link{}) {
			t.Errorf("%q gave %#v", text, link)
		}
	})
}

func TestCodeFromAJapaneseKeyboard(t *testing.T) {
	for _, text := range []string{"ＡＣＦＨ－ＪＫＭＱ－ＲＴＷＸ", "\u3000ａｃｆｈーｊｋｍｑーｒｔｗｘ", "https://example.com/＃ＡＣＦＨ－ＪＫＭＱ－ＲＴＷＸ"} {
		if link, err := ParseLink(text); link.Room != "ACFH-JKMQ-RTWX" {
			t.Errorf("%s gives %v, %v", text, link, err)
		}
	}
}
