// Package play turns a [netcode.Game] into a program that people can play.
//
// A game's main function calls [Run] with a way to read the controls and a way
// to draw. Built for js/wasm, the program runs inside Hindsight's page, which
// brings the lobby, invites, spectators and replays. Built for a desktop, it
// opens a window and joins the same rooms. The hindsight command also runs it
// without a display, for the --game flag of bot, sim and replay.
//
// The simulation follows the room's clock and never Ebitengine's, so a slow,
// fast or hidden display does not change the game's speed.
package play
