// The operator's view of the match.

import { act, call, command } from "./api.js";
import { button, byId, clock, h, pill, render } from "./dom.js";

const SAMPLE = {
  ready_mode: "manual",
  ready_timeout_seconds: 600,
  roster: { team1: { name: "Red", players: { ada: "Ada" } }, team2: { name: "Blue", players: { bob: "Bob" } } },
};

/** Join links by identifier. Each holds a ticket, which lasts a day. */
const links = new Map();

async function fetchLink(player) {
  if (links.has(player.steam_id)) return;
  const { ticket } = await call("page/ticket", { identifier: player.steam_id, name: "" });
  links.set(player.steam_id, `#play&${new URLSearchParams({ ticket, name: player.name ?? player.steam_id })}`);
}

function seatRow(player, team) {
  const state = !player.connected ? ["dim", "absent"] : player.held ? ["wait", "held at the gate"]
    : player.ready ? ["good", "ready"] : team.awaited ? ["wait", "not ready"] : ["dim", "here"];
  return h("div.row", null,
    h("span", null, player.name ?? player.steam_id, h("small", null, player.steam_id, player.captain && ", captain")),
    pill(...state),
    h("a.join", { href: links.get(player.steam_id), target: "_blank", rel: "noopener" }, "Join link"));
}

function teamCard(team, side, score) {
  return team.players.length > 0 && h("div.card", null,
    h("div.bar", null, h(`h3.${side}`, null, team.name), pill(side, side), team.forced && pill("wait", "forced ready"),
      score !== undefined && h("span.dim", null, `score ${score}`)),
    team.players.map((player) => seatRow(player, team)));
}

function loaded(match) {
  const send = (label, type, fields, kind) =>
    Object.assign(button(label, () => command({ type, match_id: match.match_id, ...fields }), kind), { key: type });
  const waiting = match.phase === "warmup" && !match.countdown;
  const timed = match.seconds_left !== null;
  return [
    h("div.bar", null,
      h("h2", null, `${match.teams.team1.name} against ${match.teams.team2.name}`),
      pill(waiting ? "wait" : "good", match.countdown ? "countdown" : match.end_reason ?? match.phase),
      timed && h("span.clock", null, clock(match.seconds_left)),
      h("span.dim", null, `${match.match_id}, ${match.ready_mode}`),
      h("div.actions", { key: "actions" },
        waiting && send("Start now", "start_match", {}, "start"),
        waiting && timed && send("Add a minute", "add_ready_time", { seconds: 60 }),
        match.phase !== "post_live" && send("Cancel the match", "cancel_match"))),
    h("div.columns", null,
      teamCard(match.teams.team1, match.team1_side, match.team1_score),
      teamCard(match.teams.team2, match.team2_side, match.team2_score),
      teamCard(match.teams.spectators, "spec")),
  ];
}

async function loadFile(event) {
  const text = await event.target.files[0].text();
  event.target.value = "";
  act("match load @file", { "@file": text });
}

const vacant = () => h("div.card.narrow", null, h("h2", null, "No match is loaded"),
  h("label", null, "Load a config: ", h("input", { type: "file", onchange: loadFile })),
  button("Load a sample 1v1", () => command({ type: "load_match", match: SAMPLE }), "sample"));

const off = () => h("div.card.narrow", null, h("h2", null, "The match gamemode is not running"),
  button("Start it", () => act("ensure match"), "ensure"));

export async function showMatch() {
  const status = await call("control", { type: "get_server_status" });
  const match = status.data?.match;
  await Promise.all(Object.values(match?.teams ?? {}).flatMap((team) => team.players).map(fetchLink));
  render(byId("match-body"), match ? loaded(match) : status.ok ? vacant() : off());
}
