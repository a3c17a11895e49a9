// Package ui is the vocabulary between a room and whatever shows it: the page, a
// bot, or a game's own menus.
//
// A room shows itself as a [Status] for diagnostics, a [View] for menus and a
// [Scene] for drawing, and takes [Command] values. All but Scene travel to and
// from the page as JSON.
//
// Later releases may add fields, phases, routes and actions, so name the fields
// of a literal and give a switch a default. Texts are for people, and may change.
package ui
