// Package web serves the page around a game: home, lobby, login, results, the
// replay player, and the script that embeds all that in other sites.
//
// A [Site] is an [net/http.Handler] for one compiled game, a [Build]. Its URLs
// are relative, so it works under any path. It expects a signalling server at
// the same address, unless [Config.Server] names another. [WriteStatic] writes
// the same site to a folder, for any static host.
//
// The page knows no game. It draws the lobby from what the game declares, shows
// a ui.View, and sends ui.Command values to the WebAssembly program.
package web
