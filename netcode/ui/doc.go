// Package ui is the vocabulary between a room and whatever shows it: the page, a
// bot, or a game's own menus.
//
// A room shows itself as a [Status] for diagnostics, a [View] for menus and a
// [Scene] for drawing, and takes [Command] values. All but Scene travel to and
// from the page as JSON.
package ui
