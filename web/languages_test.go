package web

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/internal/words"
)

// argumentsOf lists an entry's in order, without the n that a plural form may leave out.
func argumentsOf(entry any) []string {
	found := placeholder.FindAllString(strings.Join(formsOf(entry), ""), -1)
	if _, isPlural := entry.(map[string]any); isPlural {
		found = append(found, "{n}")
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func TestEveryLanguageHasEverySentence(t *testing.T) {
	english := shipped()["en"]
	categories := map[plural.Form]string{plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many", plural.Other: "other"}
	for _, tag := range []string{"es", "ja", "ru", "ar"} {
		catalogue := shipped()[tag]
		for key, entry := range catalogue {
			if err := checkEntry(key, entry); err != nil || english[key] == nil {
				t.Errorf("%s, %s: %v", tag, key, err)
			}
		}
		for key, entry := range english {
			got, want := argumentsOf(catalogue[key]), argumentsOf(entry)
			if _, isPlural := entry.(map[string]any); isPlural {
				got = slices.Compact(slices.Sorted(slices.Values(append(got, "{n}"))))
				forms, _ := catalogue[key].(map[string]any)
				for n := range 120 {
					if needed := categories[plural.Cardinal.MatchPlural(language.Make(tag), n, 0, 0, 0, 0)]; forms[needed] == nil && (forms != nil || needed != "other") {
						t.Fatalf("%s, %s lacks the form %q", tag, key, needed)
					}
				}
			}
			if !strings.HasPrefix(key, "desktop.") && (catalogue[key] == nil || !slices.Equal(got, want)) {
				t.Errorf("%s, %s is %v, and needs the arguments %v", tag, key, catalogue[key], want)
			}
		}
	}
}

// usage holds the source against the catalogue.
type usage struct {
	*testing.T
	used map[string]bool
}

// call notes a key that is said with some arguments.
func (u usage) call(where, key string, arguments []string) {
	entry := shipped()["en"][key]
	for i, name := range arguments {
		arguments[i] = "{" + name + "}"
	}
	if slices.Sort(arguments); entry == nil || !slices.Equal(arguments, argumentsOf(entry)) {
		u.Errorf("%s says %s with %v, and the catalogue has %v", where, key, arguments, entry)
	}
	u.used[key] = true
}

// prose matches text that is meant for a person.
var prose = regexp.MustCompile(`^[A-Z][a-z']* [a-z].*[.…?]$`)

func (u usage) readGo(name string, source []byte) {
	// Hosts, operators and authors read these.
	forPlayers := regexp.MustCompile(`^(netcode/(internal|peer|ui|result)|internal/signalling|signal/internal/(accounts|auth)|wasm/internal/(page|stage|input|desktop))`).MatchString(name)
	literal := func(e ast.Node) string {
		if lit, ok := e.(*ast.BasicLit); ok && lit.Kind == token.STRING {
			return must(strconv.Unquote(lit.Value))
		}
		return ""
	}
	ast.Inspect(must(parser.ParseFile(token.NewFileSet(), name, source, 0)), func(node ast.Node) bool {
		if text := literal(node); words.Has(text) {
			u.used[text] = true
		} else if forPlayers && (prose.MatchString(text) || keyShape.MatchString(text) && strings.Contains(string(words.English), `"`+keyShape.FindStringSubmatch(text)[1])) {
			u.Errorf("%s has text that is not in the catalogue: %q", name, text)
		}
		if call, ok := node.(*ast.CallExpr); ok && regexp.MustCompile(`^words\.(Say|Error)\("`).Match(source[call.Pos()-1:]) && literal(call.Args[0]) != "" {
			var arguments []string
			for i := 1; i < len(call.Args); i += 2 {
				arguments = append(arguments, literal(call.Args[i]))
			}
			u.call(name, literal(call.Args[0]), arguments)
		}
		return true
	})
}

func (u usage) readScript(name, source string) {
	source = regexp.MustCompile(`(?ms)^\s*//.*?$|/\*.*?\*/`).ReplaceAllString(source, "")
	for _, at := range regexp.MustCompile(`\bt\("([^"]+)"(, \{)?`).FindAllStringSubmatchIndex(source, -1) {
		var arguments []string
		for i, depth, starts := at[1], 0, true; at[4] >= 0 && depth >= 0; i++ {
			if starts {
				arguments = append(arguments, regexp.MustCompile(`\w+`).FindString(source[i:]))
			}
			depth += strings.Count("({[", source[i:i+1]) - strings.Count(")}]", source[i:i+1])
			starts = depth == 0 && source[i] == ','
		}
		u.call(name, source[at[2]:at[3]], arguments)
	}
	for _, text := range regexp.MustCompile("[\"`][A-Z][a-z']+ [a-z][^\"`]*").FindAllString(source, -1) {
		if name != "web/page/host.js" { // A site's code reads that.
			u.Errorf("%s has text that is not in the catalogue: %s", name, text)
		}
	}
}

func (u usage) readPage(source string) {
	for _, found := range regexp.MustCompile(`say "([^"]+)"|\{([a-z]+\.[a-z-]+)\}`).FindAllStringSubmatch(source, -1) {
		if u.used[found[1]] = true; found[2] != "" {
			u.call("index.html", found[2], nil)
		}
	}
	for _, text := range regexp.MustCompile(`(>| (aria-label|title|placeholder|alt)=")\s*[A-Za-z][^<"]*`).FindAllString(source, -1) {
		u.Errorf("index.html has text that is not in the catalogue: %s", text)
	}
}

func TestAllThatAPlayerReadsIsInTheCatalogue(t *testing.T) {
	u, root := usage{t, map[string]bool{"language.name": true, "language.direction": true}}, os.DirFS("..")
	for _, tree := range []string{"internal", "netcode", "signal", "wasm", "web"} {
		testenv.Check(t, fs.WalkDir(root, tree, func(name string, _ fs.DirEntry, err error) error {
			switch {
			case err != nil, strings.Contains(name, "testdata"), strings.HasSuffix(name, "_test.go"):
			case path.Ext(name) == ".go":
				u.readGo(name, must(fs.ReadFile(root, name)))
			case path.Ext(name) == ".js" && strings.HasPrefix(name, "web/page/"):
				u.readScript(name, string(must(fs.ReadFile(root, name))))
			case name == "web/index.html":
				u.readPage(string(must(fs.ReadFile(root, name))))
			}
			return err
		}))
	}
	for _, key := range slices.Sorted(maps.Keys(shipped()["en"])) {
		if !u.used[key] {
			t.Errorf("nothing says %s", key)
		}
	}
}

func lookWith(name, text string) fstest.MapFS {
	return fstest.MapFS{lookFile: {Data: []byte("{}")}, wordsFolder + name: {Data: []byte(text)}}
}

func TestGameAddsALanguageAndChangesASentence(t *testing.T) {
	folder := lookWith("es-mx.json", "\ufeff"+`{"language.name": "Español (México)", "home.create": "Abrir sala", "Wave {n}": "Oleada {n}"}`)
	folder[wordsFolder+"en.json"] = &fstest.MapFile{Data: []byte(`{"home.quick": "Find a duel"}`)}
	folder[wordsFolder+"fr.json"] = &fstest.MapFile{Data: []byte(`{"home.create": "Créer"}`)}
	l, said := must(readLook(folder)), map[string]string{}
	for _, offered := range l.languages {
		var c map[string]any
		testenv.Check(t, json.Unmarshal(l.files[offered.URL].data[len(wordsScript):], &c))
		said[offered.Tag] = strings.Join(append(append([]string{offered.Name}, formsOf(c["home.create"])...), formsOf(c["home.quick"])...), "/")
	}
	for tag, want := range map[string]string{
		"es-MX": "Español (México)/Abrir sala/Partida rápida", "es": "Español/Crear sala/Partida rápida", "en": "English/Create room/Find a duel", "fr": "fr/Créer/Find a duel",
	} {
		if said[tag] != want {
			t.Errorf("%s has %q", tag, said[tag])
		}
	}
}

func TestMistakeInAGamesWordsIsNamed(t *testing.T) {
	for _, test := range [][3]string{
		{"french.json", "{}", "not named for a language"},
		{"x-pirate.json", "{}", "not named for a language"},
		{"fr.json", `{"{0} wins": "x"}`, "give it a name"},
		{"fr.json", "{\n,}", "fr.json:2:"},
		{"fr.json", `{"home.craete": "x"}`, `"home.craete" is none of`},
		{"fr.json", `{"notice.joined": "{nom}"}`, "has no argument {nom}"},
		{"fr.json", `{"rooms.free": {"one": "x"}}`, "plural forms"},
		{"fr.json", `{"Wave {n} of {n}": "x"}`, "twice"},
	} {
		if _, err := readLook(lookWith(test[0], test[1])); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s: got %v, want %s", test[1], err, test[2])
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(`{"rooms.free": {"one": "x", "other": "{n}"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := readLook(lookWith("fr.json", text)); err == nil && len(l.languages) != 6 {
			t.Errorf("it offers %v", l.languages)
		}
	})
}
