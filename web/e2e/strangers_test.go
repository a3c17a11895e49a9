package e2e

import (
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestStrangerIsMutedAndReported(t *testing.T) {
	t.Parallel()
	s := serve(t, "--operator-secret", "keys to the castle")
	ann, troll := open(t, s.url+"?name=Ann"), open(t, s.url+"?name=Troll")
	ann.click("Quick match")
	ann.awaitPhase(ui.Lobby)
	troll.click("Quick match")
	settle(2, ann.page, troll.page)
	troll.say("An <b>insult</b>")
	ann.awaitText("insult")
	ann.click("Mute or report Troll")
	ann.audit("muting")
	ann.click("Mute and report")
	troll.say("And another")
	ann.reload()
	ann.await(control("Unmute Troll"))
	ann.say("Still here")
	if ann.awaitText("Still here"); strings.Contains(ann.text("#app"), "insult") || strings.Contains(ann.text("#app"), "And another") {
		t.Errorf("she reads %q", ann.text("#log"))
	}

	operator := open(t, s.localURL+"operator")
	operator.fill("Operator secret", "keys to the castle")
	operator.click("Log in")
	operator.awaitText("reported by Ann")
	operator.awaitText("An <b>insult</b>")
	operator.shoot("operator-report")
	operator.click("Dismiss the report of Troll")
	operator.await(`!document.body.innerText.includes("reported by")`)
	ann.click("Unmute Troll")
	ann.awaitText("Troll And another")
}

func TestQuickMatchKeepsWhatWasSetUp(t *testing.T) {
	t.Parallel()
	s := serve(t)
	ann, bob, cy := open(t, s.url+"?name=Ann"), open(t, s.url+"?name=Bob"), open(t, s.url+"?name=Cy")
	ann.click("Quick match")
	ann.awaitPhase(ui.Lobby)
	bob.click("Quick match")
	settle(2, ann.page, bob.page)

	t.Log("one who is sent to another room brings their fleet and their local player")
	cy.click("Quick match", "Remove Bastion", "Add local player")
	cy.await(`document.querySelector("#locals input")`)
	cy.run(`const field = document.querySelector("#locals input"); field.value = "Margaret"; field.dispatchEvent(new Event("change"))`)
	cy.awaitText("Margaret")
	const fleet = `document.querySelector("#roster li:has(bdi):nth-last-child(2) .picks").ariaLabel`
	before, room := read[string](cy.page, fleet), cy.status().Room
	bob.click("Leave")
	cy.until("s.room !== %q && s.players === 3", room)
	cy.awaitText("Margaret")
	cy.await(fleet + " === " + quoted(before))

	t.Log("the search goes on over a reload")
	bob.click("Quick match", "Play the computer meanwhile")
	bob.awaitPhase(ui.Playing)
	bob.reload()
	bob.awaitPhase(ui.Playing)
	open(t, s.url+"?name=Di").click("Quick match")
	bob.awaitText("Di is here to play")
}

func TestRoomOfAnAdminInAnotherTabIsNotListed(t *testing.T) {
	t.Parallel()
	s := serve(t)
	admin, visitor := open(t, s.url), open(t, s.url)
	admin.createRoom()
	admin.click("Public room")
	admin.awaitText("anyone can find it")
	visitor.awaitText("7 seats free")
	show := admin.hide()
	admin.await("document.hidden")
	admin.run(`const now = Date.now; Date.now = () => now() + 61_000`)
	visitor.await(`!document.body.innerText.includes("seats free")`)
	show()
	visitor.awaitText("7 seats free")
}
