// The page's address and its place in the browser's history. A room or a replay is one step on
// from home, so that Back and Forward work.

/** What follows the #, which may be more than a code. */
export function roomInAddress() {
  const text = location.hash.slice(1);
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {"pushState" | "replaceState"} how @param {string} room */
function go(how, room) {
  try {
    history[how]({ stepped: true }, "", location.pathname + location.search + (room && `#${room}`));
  } catch {
    // A sandboxed frame has no address of its own.
  }
}

/** Shows a room in the address, or with "" none. @param {string} room */
export function stepTo(room) {
  // A frame's steps would be its host page's.
  const fromHome = !location.hash && !history.state?.stepped && parent === window;
  go(fromHome ? "pushState" : "replaceState", room);
}

export function clearAddress() {
  if (location.hash) go("replaceState", "");
}
