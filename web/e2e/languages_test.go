package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// push clicks what a selector finds, whatever it is called.
func (p page) push(selector string) {
	p.tb.Helper()
	p.driver.clickAt(p.locate(selector, "[...document.querySelectorAll("+quoted(selector)+")].find((e) => e.checkVisibility())"))
}

func TestTwoPlayersEachReadTheirOwnLanguage(t *testing.T) {
	t.Parallel()
	s := serve(t)
	japanese, arabic := newPerson(t), newPerson(t)
	japanese.prepare(`Object.defineProperty(navigator, "languages", {value: ["tlh", "ja-JP", "en"]})`)
	japanese.visit(s.url + "?name=さくら")
	arabic.visit(s.url + "?lang=+AR_eg&name=ليلى")
	// These are names, keys and what a program reads.
	untranslated := regexp.MustCompile(`Perihelion|LAN|CPU|\b([A-Z0-9]{4}-?){3}|Enter|Shift|Esc|WASD|QR|TURN|English|Español|Computer \d|\b[A-Z]\b`)
	audit := func(name string) {
		t.Helper()
		for tag, p := range map[string]*tab{"ja": japanese, "ar": arabic} {
			for _, size := range []screen{desktop, phone} {
				p.resize(size)
				p.audit(tag + "-" + name)
			}
			text := read[string](p.page, `document.body.innerText + [...document.querySelectorAll("[aria-label], [title]")].map((e) => e.ariaLabel ?? e.title).join(" ")`)
			if english := regexp.MustCompile(`[A-Za-z]{2,}|[{}]`).FindAllString(untranslated.ReplaceAllString(text, ""), -1); english != nil {
				t.Errorf("%s in %s has %q", name, tag, english)
			}
			p.resize(small)
		}
	}
	japanese.awaitText("2〜8 人")
	arabic.await(`document.dir === "rtl" && hindsight.status().phase === "home"`)
	audit("home")
	if fetched := read[[]string](japanese.page, `performance.getEntriesByType("resource").map((r) => r.name).filter((name) => name.includes("words-"))`); len(fetched) != 1 {
		t.Errorf("it has fetched %v", fetched)
	}

	t.Log("the server's refusals, and the room's notices")
	japanese.fill("ルームコード", "ＡＣＦＨ－ＪＫＭＱ－ＲＴＷＸ")
	japanese.click("参加")
	japanese.awaitText("期限切れかもしれません")
	japanese.click("最初の画面へ", "ルームを作る")
	japanese.awaitPhase(ui.Lobby)
	arabic.fill("رمز الغرفة", japanese.status().Room)
	arabic.click("انضمام")
	settle(2, japanese.page, arabic.page)
	japanese.set("重力", "強い")
	arabic.awaitText("الجاذبية\u2069» على \u2068قوية")
	japanese.awaitText("が参加しました")
	audit("lobby")
	japanese.push("#ready")
	arabic.push("#ready")
	arabic.awaitPhase(ui.Playing)
	japanese.click("メニュー", "試合を放棄", "放棄する")
	arabic.awaitText("لقد فزت")
	japanese.awaitText("の勝ち")
	japanese.awaitText("検証済み")
	audit("results")

	t.Log("the player's choice outranks the address, and keeps the seat")
	arabic.push("#to-lobby")
	arabic.push("#open-account")
	arabic.anew(func() { arabic.set("اللغة", "Русский") })
	arabic.awaitText("1 победа")
	arabic.await(`document.dir === "ltr" && hindsight.status().seat === 1`)
	japanese.push("#rematch")
	arabic.push("#ready")
	arabic.awaitPhase(ui.Playing)
	arabic.resize(landscape)
	arabic.playOn(60)
	arabic.shoot("ru-match")
}

func TestElementChoosesTheLanguageAndTurnsChatOff(t *testing.T) {
	t.Parallel()
	s := serve(t)
	body := `<script src="` + s.url + `embed.js"></script><hindsight-game id="game" lang="es" no-chat></hindsight-game>`
	host := newPerson(t)
	game := host.frame("game", s.url)
	host.visit(hostPage(t, &body))
	friend := open(t, read[string](host.page, `game.join().then(({invite}) => invite)`))
	settle(2, game, friend.page)
	friend.say("Hello")
	friend.awaitText("Hello")
	friend.set("Gravity", "Heavy")
	if game.awaitText("puso Gravedad en Fuerte"); strings.Contains(game.text("#log"), "Hello") || read[bool](game, `document.querySelector("#say").checkVisibility()`) {
		t.Errorf("its chat has %q", game.text("#log"))
	}
}

func TestGamesOwnLanguagesSuitTheBrowsersRules(t *testing.T) {
	t.Parallel()
	url := serveSource(t, "testdata/scribe")
	p := newPerson(t)
	p.prepare(`Object.defineProperty(navigator, "languages", {value: ["zh-TW"]})`)
	p.visit(url + "?lang=no+such+tag")
	p.await(`document.querySelector("#lead").textContent === "抄寫員"`)
	// Chinese has no form for one, and this sentence falls back to English.
	const words = `import(performance.getEntriesByType("resource").find((r) => r.name.endsWith("/words.js")).name)`
	if got := read[string](p.page, words+`.then(({t, translated}) => [t("rooms.free", {n: 1}), t("rooms.free", {n: 2}), translated("{ 3 (left)")].join("/"))`); got != "1 seat free/2 seats free/剩3" {
		t.Errorf("it says %q", got)
	}
}
