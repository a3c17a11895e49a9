package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hindsight-netplay/hindsight/internal/words"
)

const (
	lookFile     = "look.json"
	maxLookBytes = 16 << 20
)

// look is what look.json says. Once it is read, its files are named by their URLs.
type look struct {
	Description string `json:"description"`
	Colors      colors `json:"colors"`

	Icon       string `json:"icon"`
	Art        string `json:"art"`
	Preview    string `json:"preview"`
	Backdrop   string `json:"backdrop"`
	Font       string `json:"font"`
	Stylesheet string `json:"stylesheet"`

	// Sheets are the URLs of the style sheets, and files all that the look needs served.
	Sheets    []string `json:"-"`
	files     map[string]*asset
	languages []bootLanguage
}

type colors struct {
	Background color `json:"background"`
	Surface    color `json:"surface"`
	Text       color `json:"text"`
	Accent     color `json:"accent"`
	Highlight  color `json:"highlight"`
}

// A color is written as in CSS, with six hexadecimal digits.
type color string

func (c *color) UnmarshalText(text []byte) error {
	digits := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(string(text)), "#"))
	if _, err := strconv.ParseUint(digits, 16, 24); err != nil || len(digits) != 6 {
		return fmt.Errorf(`%q is not a colour: write it like "#1a2b3c"`, text)
	}
	*c = color("#" + digits)
	return nil
}

// light reports whether black reads better on the colour than white does.
func (c color) light() bool {
	rgb, _ := strconv.ParseUint(string(c[1:]), 16, 24)
	square := func(shift int) uint64 { return (rgb >> shift & 0xFF) * (rgb >> shift & 0xFF) }
	return 21*square(16)+72*square(8)+7*square(0) > 21*255*255
}

// The neutral look, for a dark background and for a light one.
var (
	darkColors  = colors{Background: "#111214", Surface: "#1b1d21", Text: "#f2f3f5", Accent: "#8ab8ff", Highlight: "#a9c4ec"}
	lightColors = colors{Surface: "#ffffff", Text: "#16181c", Accent: "#1f5fc4", Highlight: "#2a5599"}
)

// readLook reads a game's look from a folder. For nil it returns the neutral one.
func readLook(folder fs.FS) (l look, err error) {
	var files map[string][]byte
	if folder != nil {
		if files, err = readFolder(folder, maxLookBytes); err == nil {
			l, err = parseLook(files[lookFile])
		}
	}
	var own map[string]words.Catalogue
	if err == nil {
		own, err = takeWords(files)
	}
	if err == nil {
		delete(files, lookFile)
		err = l.place(files)
	}
	if err != nil {
		return l, fmt.Errorf("the game's look: %w", err)
	}
	l.Description, l.languages = strings.TrimSpace(l.Description), placeWords(l.files, own)
	return l, nil
}

func parseLook(data []byte) (l look, err error) {
	if data == nil {
		return l, errors.New("its folder has no " + lookFile)
	}
	if err = decodeJSON(data, &l); err != nil {
		err = fmt.Errorf("%s:%w", lookFile, err)
	}
	return l, err
}

// decodeJSON reads a file of an author's. Its error starts with the line and a colon, or else with a space.
func decodeJSON(data []byte, into any) error {
	// Windows' editors start a file with a byte-order mark.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = cmp.Or(err, decoder.Decode(into)); err == nil {
		return nil
	}
	line := ""
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = fmt.Sprint(1+bytes.Count(data[:bad.Offset], []byte("\n")), ":")
	}
	return fmt.Errorf("%s %s", line, strings.TrimPrefix(err.Error(), "json: "))
}

// place gives the files their URLs. They share a folder, so that a style sheet can name the others.
func (l *look) place(files map[string][]byte) error {
	l.files = map[string]*asset{}
	dir := addFolder(l.files, files)
	pictures := []string{".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif"}
	for _, entry := range []struct {
		field string
		name  *string
		types []string
	}{
		{"icon", &l.Icon, pictures}, {"art", &l.Art, pictures}, {"backdrop", &l.Backdrop, pictures},
		{"preview", &l.Preview, pictures[1:]}, // Chat programs show no SVG.
		{"font", &l.Font, []string{".woff2", ".woff", ".ttf", ".otf"}}, {"stylesheet", &l.Stylesheet, []string{".css"}},
	} {
		name := path.Clean(strings.ReplaceAll(strings.TrimSpace(*entry.name), `\`, "/"))
		switch _, there := files[name]; {
		case *entry.name == "":
		case !there:
			return fmt.Errorf("%s gives %q as the %s, and its folder has no file of exactly that name", lookFile, *entry.name, entry.field)
		case !slices.Contains(entry.types, strings.ToLower(path.Ext(name))):
			return fmt.Errorf("%s gives %q as the %s, which must be one of %s", lookFile, name, entry.field, strings.Join(entry.types, " "))
		default:
			*entry.name = (&url.URL{Path: dir + name}).EscapedPath()
		}
	}
	variables := newAsset(l.variables())
	name := "assets/look-" + variables.hash + ".css"
	l.files[name], l.Sheets = variables, []string{name}
	if l.Stylesheet != "" {
		l.Sheets = append(l.Sheets, l.Stylesheet)
	}
	return nil
}

// variables fills in the colours that the game left out, and returns the look as a style sheet.
func (l *look) variables() []byte {
	c, neutral := &l.Colors, darkColors
	scheme, good, bad, onAccent := "dark", "#5fe0a8", "#ff9b9b", "#fff"
	if c.Background = cmp.Or(c.Background, neutral.Background); c.Background.light() {
		neutral, scheme, good, bad = lightColors, "light", "#0b6e45", "#b3261e"
	}
	c.Surface, c.Text = cmp.Or(c.Surface, neutral.Surface), cmp.Or(c.Text, neutral.Text)
	c.Highlight, c.Accent = cmp.Or(c.Highlight, c.Accent, neutral.Highlight), cmp.Or(c.Accent, neutral.Accent)
	if c.Accent.light() {
		onAccent = "#111"
	}
	sheet := fmt.Appendf(nil, ":root { color-scheme: %s; --background: %s; --surface: %s; --text: %s; --accent: %s; --highlight: %s; "+
		"--on-accent: %s; --good: %s; --bad: %s; }\n", scheme, c.Background, c.Surface, c.Text, c.Accent, c.Highlight, onAccent, good, bad)
	if l.Backdrop != "" {
		sheet = fmt.Appendf(sheet, ".backdrop { background-image: url(%q); background-position: center; background-size: cover; }\n", "../"+l.Backdrop)
	}
	if l.Font != "" {
		sheet = fmt.Appendf(sheet, "@font-face { font-family: game; src: url(%q); font-display: swap; }\n:root { --font: game, sans-serif; }\n", "../"+l.Font)
	}
	return sheet
}
