// A student's screen in a class. The server writes the HTML: see ui/lessons/phones.py.

const POLL_MS = 1000;
const PATIENCE_MS = 8000;
const READING_MS = 4000; // for which the refusal of a vote stays up

const main = document.querySelector("main");
const offline = document.getElementById("offline");
let shown = "";
let unsent = null; // a vote is sent again until the server has answered
let wake = () => {};

async function exchange() {
  const vote = unsent;
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const response = await fetch(`_gatelab/class${location.search || "?"}&${vote ?? ""}`, {
    method: vote ? "POST" : "GET",
    signal: giveUp.signal,
  });
  if (response.status >= 500) throw new Error(response.statusText);
  show(await response.text());
  if (unsent === vote) unsent = null;
  return unsent ? 0 : response.status === 409 ? READING_MS : POLL_MS;
}

function show(html) {
  if (html === shown) return;
  const focused = document.activeElement.id;
  const before = main.querySelector("h2")?.textContent;
  main.innerHTML = shown = html;
  if (main.querySelector("h2")?.textContent !== before) scrollTo(0, 0);
  else if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function follow() {
  for (;;) {
    const pause = await exchange().catch(() => null);
    offline.hidden = pause !== null;
    await new Promise((resolve) => setTimeout((wake = resolve), pause ?? POLL_MS));
  }
}

document.addEventListener("click", ({ target }) => {
  const { vote, language } = target.dataset;
  if (vote) {
    unsent = vote;
    shown = ""; // so that the reply replaces the mark below, also when it says nothing new
    for (const button of main.querySelectorAll("button")) button.setAttribute("aria-busy", button === target);
    wake();
  } else if (language) {
    const query = new URLSearchParams(location.search);
    query.set("lang", language);
    location.search = query;
  }
});
document.addEventListener("visibilitychange", () => wake());
follow();
