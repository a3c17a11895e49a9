package systemtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal"
	"github.com/hindsight-netplay/hindsight/web"
)

// findAll has a line for each match in a text: a prefix, and the match's group.
func findAll(prefix, pattern, text string) (lines []string) {
	for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		lines = append(lines, prefix+found[1])
	}
	return lines
}

// listCommand has the flags and variables of a command, and of those below it.
func listCommand(t *testing.T, words ...string) []string {
	t.Helper()
	help := shell{t, root, nil}.run(filepath.Join(scratch, "bin", "hindsight"), append(words, "--help")...)
	name := strings.Join(append([]string{"hindsight"}, words...), " ")
	lines := append(findAll(name+": flag ", `(?m)^ {2,6}(--[a-z-]+)`, help), findAll(name+": variable ", `\$(HINDSIGHT_\w+)`, help)...)
	_, below, _ := strings.Cut(help, "\nCommands:")
	for _, command := range findAll("", `(?m)^  ([a-z]+(?: [a-z]+)?)  `, below) {
		lines = append(lines, listCommand(t, strings.Fields(command)...)...)
	}
	return lines
}

// listRoutes has those of the documented routes that a server answers on. The last shows that it does not answer on all.
func listRoutes(t *testing.T) (lines []string) {
	t.Helper()
	site, err := web.New(web.Config{Watch: true})
	testenv.Check(t, err)
	site.Publish(web.Build{WASM: []byte("\x00asm"), Exec: []byte(";")})
	server, err := signal.New(signal.Config{Page: site})
	testenv.Check(t, err)
	defer server.Close()
	for route := range strings.FieldsSeq("/ /dev /embed.d.ts /embed.js /healthz /hindsight.json /operator/ /ws /no-such-route") {
		response := httptest.NewRecorder()
		if server.ServeHTTP(response, httptest.NewRequest(http.MethodGet, route, nil)); response.Code != http.StatusNotFound {
			lines = append(lines, "server: route "+route)
		}
	}
	return lines
}

// listElement has the embed element's attributes, and the members of each of its types.
func listElement(t *testing.T) []string {
	t.Helper()
	script := string(read(t, root, "web/embed.js"))
	lines := findAll("embed.js: attribute ", `this\.(?:get|has)Attribute\("(\w+)"\)`, script)
	lines = append(lines, findAll("embed.js: attribute ", `this\.(title)`, script)...)
	for _, declared := range strings.Split(string(read(t, root, "web/embed.d.ts")), "interface ")[1:] {
		lines = append(lines, findAll(fmt.Sprintf("embed.js: %s.", strings.Fields(declared)[0]), `(?m)^ +"?([\w-]+)"?[:(]`, declared)...)
	}
	return lines
}
