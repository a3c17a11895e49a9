// Package headless does the hindsight command's jobs that need no display: bot, sim
// and replay verify.
//
// For its --game flag the command compiles a game's main package, and hands the
// program a job. play.Run calls [Serve] for that, so most games never name this
// package. A program that does not call play.Run may call Serve itself, and then
// does not link Ebitengine.
package headless
