package job

// Version is that of all that passes between a game and the command or its page. The command looks for
// this line in the game's own copy of this file, before it compiles anything.
const Version = 3
