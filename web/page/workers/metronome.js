// A worker that ticks while the page is hidden, where the page's own timers
// fire once a second at best. It is sent the period in milliseconds, or 0.
let timer = 0;

addEventListener("message", ({ data: period }) => {
  clearInterval(timer);
  if (period > 0) timer = setInterval(() => postMessage(null), period);
});
