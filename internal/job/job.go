// Package job describes what the hindsight command asks of a game with no
// display: a bot, a simulation, or the checking of a replay or a result.
//
// The command hands a [Job] over in the environment, where wasm/headless finds it:
// in the command's own process for the demo, and in the game's compiled program
// for any other. The struct tags are the command's flags.
package job

// FilesVariable is the environment variable that tells package wasm/files where a game's folder is.
const FilesVariable = "HINDSIGHT_FILES"

// Job is one piece of work. Exactly one of its pointers, or Title, is set.
type Job struct {
	Bot     *Bot
	Sim     *Sim
	Verify  *Verify
	Referee *Referee
	// Title has the program print its game's title.
	Title bool
	// JSON has the job print one object a line, the result last.
	JSON bool
}

// Referee answers one hearing, from standard input to the last line of standard output.
type Referee struct {
	// MaxMemory is in bytes. Past it the program ends.
	MaxMemory uint64
}
