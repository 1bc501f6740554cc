// Chooses the view from the address, and keeps the operator's views fresh.

import { call, isSignedIn, signIn, signOut } from "./api.js";
import { byId, duration } from "./dom.js";
import { showMatch } from "./match.js";
import { openPlay } from "./play.js";
import { showLog, showPlayers, showResources, showTunables } from "./views.js";

const POLL_MS = 1000;
const VIEWS = {
  players: showPlayers, resources: showResources, tunables: showTunables, match: showMatch, log() {}, console() {},
};

let view;
let nextLine = 0;
let timer;
let busy = false;

function show() {
  const shown = view === "play" || isSignedIn() ? view : "sign-in";
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== `view-${shown}`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  byId("sign-out").hidden = byId("summary").hidden = !isSignedIn() || view === "play";
}

async function refresh() {
  if (busy) return;
  clearTimeout(timer);
  busy = true;
  try {
    if (isSignedIn() && view !== "play" && !document.hidden) {
      const state = await call(`page/state?${new URLSearchParams({ log: nextLine, search: byId("search").value })}`);
      nextLine = (state.Log.at(-1)?.number ?? nextLine - 1) + 1;
      byId("summary").textContent = `${state.Humans} of ${state.Capacity} players, ${state.Held} held, up ${duration(state.Uptime)}`;
      showLog(state.Log);
      await VIEWS[view]?.(state);
    }
    document.body.classList.remove("away");
  } catch (fault) {
    byId("summary").textContent = `No answer from the server: ${fault.message}`;
    document.body.classList.add("away");
  }
  show();
  busy = false;
  timer = setTimeout(refresh, POLL_MS);
}

async function route() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  view = parameters.has("play") ? "play" : Object.keys(VIEWS).find((name) => parameters.has(name)) ?? "players";
  history.replaceState(null, "", `#${view}`); // codes and tickets stay out of the history
  if (parameters.has("code")) await signIn(parameters.get("code"));
  show();
  if (view === "play") openPlay(parameters);
  if (view === "console") byId("console-line").focus();
  if (view === "log") byId("log-lines").scrollTop = byId("log-lines").scrollHeight;
  refresh();
}

addEventListener("hashchange", route);
addEventListener("changed", refresh);
document.addEventListener("visibilitychange", refresh);
byId("search").oninput = refresh;
byId("sign-out").onclick = () => signOut().then(show);
route();
