package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/internal/words/translations"
)

// wordsFolder is where a look has its own catalogues.
const wordsFolder = "words/"

// wordsScript comes before a catalogue's JSON, as it is served. A script holds the page's load event back, as a fetch would not.
const wordsScript = "window.hindsightWords = "

// bootLanguage is one that a page offers. Its catalogue is at URL.
type bootLanguage struct {
	Tag  string `json:"tag"`
	Name string `json:"name"`
	URL  string `json:"url"`
}

// shipped has Hindsight's own catalogues, by their tags.
var shipped = sync.OnceValue(func() map[string]words.Catalogue {
	all := map[string]words.Catalogue{"en": must(parseCatalogue(words.English))}
	for _, name := range must(fs.Glob(translations.Files, "*")) {
		all[strings.TrimSuffix(name, ".json")] = must(parseCatalogue(must(translations.Files.ReadFile(name))))
	}
	return all
})

func parseCatalogue(data []byte) (c words.Catalogue, err error) {
	err = decodeJSON(data, &c)
	return c, err
}

// takeWords moves a game's catalogues out of its look's files, and checks them.
func takeWords(files map[string][]byte) (map[string]words.Catalogue, error) {
	own := map[string]words.Catalogue{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasPrefix(name, wordsFolder) {
			continue
		}
		tag, err := language.Parse(strings.TrimSuffix(path.Base(name), ".json"))
		if base, _, _ := tag.Raw(); err != nil || base.String() == "und" || path.Ext(name) != ".json" { // A browser refuses a tag such as x-pirate.
			return nil, fmt.Errorf("%s is not named for a language: name it like %sfr.json or %[2]spt-BR.json", name, wordsFolder)
		}
		c, err := parseCatalogue(files[name])
		if err != nil {
			return nil, fmt.Errorf("%s:%w", name, err)
		}
		for _, key := range slices.Sorted(maps.Keys(c)) {
			if err := checkEntry(key, c[key]); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		own[tag.String()] = c
		delete(files, name)
	}
	return own, nil
}

var (
	placeholder = regexp.MustCompile(`\{[A-Za-z]\w*\}`)
	numbered    = regexp.MustCompile(`\{\d\w*\}`)
	keyShape    = regexp.MustCompile(`^([a-z]+\.)[a-z-]+$`)
)

// formsOf returns those of an entry, or nil if it is neither a string nor plural forms.
func formsOf(entry any) (forms []string) {
	plural, isPlural := entry.(map[string]any)
	if !isPlural {
		plural = map[string]any{"other": entry}
	}
	for category, form := range plural {
		text, isText := form.(string)
		if !isText || plural["other"] == nil || !slices.Contains([]string{"zero", "one", "two", "few", "many", "other"}, category) {
			return nil
		}
		forms = append(forms, text)
	}
	return forms
}

// checkEntry takes one of Hindsight's keys, or a text of the game's own.
func checkEntry(key string, entry any) error {
	english, forms := shipped()["en"], formsOf(entry)
	if forms == nil {
		return fmt.Errorf(`%q needs a string, or plural forms such as {"one": "…", "other": "…"}`, key)
	}
	if section := keyShape.FindStringSubmatch(key); section != nil && english[key] == nil {
		for known := range english {
			if strings.HasPrefix(known, section[1]) {
				return fmt.Errorf("%q is none of Hindsight's keys: see docs/languages.md for where they are listed", key)
			}
		}
	}
	if argument := numbered.FindString(key + strings.Join(forms, "")); argument != "" {
		return fmt.Errorf("%q has the argument %s: give it a name, such as {n}", key, argument)
	}
	if own := placeholder.FindAllString(key, -1); len(slices.Compact(slices.Sorted(slices.Values(own)))) < len(own) {
		return fmt.Errorf("%q has one argument twice: give each a name of its own", key)
	}
	original := key + strings.Join(formsOf(english[key]), "")
	if _, plural := english[key].(map[string]any); plural {
		original += "{n}"
	}
	for _, argument := range placeholder.FindAllString(strings.Join(forms, ""), -1) {
		if !strings.Contains(original, argument) {
			return fmt.Errorf("%q has no argument %s", key, argument)
		}
	}
	return nil
}

// inEnglishPlurals merges English catalogues, whose form for one must then serve for 1 alone, under any language's rules.
func inEnglishPlurals(catalogues ...words.Catalogue) words.Catalogue {
	whole := words.Catalogue{}
	for _, c := range catalogues {
		for key, entry := range c {
			if forms, plural := entry.(map[string]any); plural {
				entry = map[string]any{"=1": cmp.Or(forms["one"], forms["other"]), "other": forms["other"]}
			}
			whole[key] = entry
		}
	}
	return whole
}

// placeWords makes a whole catalogue for each language. What one lacks comes from the language without its region, and then from English.
func placeWords(files map[string]*asset, own map[string]words.Catalogue) (offered []bootLanguage) {
	tags := slices.Concat(slices.Collect(maps.Keys(shipped())), slices.Collect(maps.Keys(own)))
	slices.Sort(tags)
	for _, tag := range slices.Compact(tags) {
		base, _, _ := strings.Cut(tag, "-")
		whole := inEnglishPlurals(shipped()["en"], own["en"])
		for _, layer := range []string{base, tag} {
			maps.Copy(whole, shipped()[layer])
			maps.Copy(whole, own[layer])
		}
		maps.DeleteFunc(whole, func(key string, _ any) bool { return strings.HasPrefix(key, "desktop.") })
		name, _ := cmp.Or(own[tag]["language.name"], shipped()[tag]["language.name"]).(string)
		file := newAsset(fmt.Appendf(nil, "%s%s", wordsScript, must(json.Marshal(whole))))
		url := "assets/words-" + tag + "-" + file.hash + ".js"
		files[url], offered = file, append(offered, bootLanguage{tag, cmp.Or(name, tag), url})
	}
	return offered
}
