// A real client: the session, chat, and what the bundled gamemodes show.

import { Arena } from "./arena.js";
import { CHAT_EVENTS, resetChat } from "./chat.js";
import { button, byId, clock, h, pill, render } from "./dom.js";
import { NOTIFICATION_EVENTS, removeNotifications } from "./notifications.js";

// sessionStorage is the tab's own, so each tab is another player.
const TICKET = "readyroom.ticket";
const NAME = "readyroom.name";
const CLOCKS = { warmup: "Warmup", countdown: "The match starts", knife: "Knife round", side_choice: "Side choice", live: "Live" };

const chatLine = /** @type {HTMLInputElement} */ (byId("chat-line"));
const joinName = /** @type {HTMLInputElement} */ (byId("join-name"));

/** @type {WebSocket|undefined} */
let socket;
let game;

const send = (...frame) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame));
const say = (text) => send("chat:submit", text);
const arena = new Arena(byId("arena"), (input) => send("arena:input", input));

function banner(match) {
  const { kind, paused } = match.clock;
  const left = Math.max(Math.ceil((game.clockEnds - performance.now()) / 1000), 0);
  const winner = match[`team${match.result?.winner}`];
  const title = !match.result ? CLOCKS[kind] : match.result.reason !== "played" ? `Match over: ${match.result.reason.replace("_", " ")}`
    : `${winner ? `${winner.name} win` : "A draw"}, ${match.team1.score} to ${match.team2.score}`;
  return h("div.bar", null, h("h2", null, title), !paused && h("span.clock", null, clock(left)));
}

function teamCard(team, waiting) {
  return team.players.length > 0 && h("div.card", null, h(`h3.${team.side}`, null, `${team.name} (${team.side})`),
    team.players.map((player) => {
      const tag = game.labels.get(player.playerId)?.tag;
      return h("div.row", null, h("span", null, player.name, player.captain && h("span.dim", null, " captain")),
        !player.playerId ? pill("dim", "absent") : waiting && tag && pill(player.ready ? "good" : "wait", tag));
    }));
}

function scoreboard(scores) {
  const cells = (tag, values) => h("tr", null, values.map((value) => h(tag, null, value)));
  return h("div.card", null, h("table", null, cells("th", ["Player", "Kills", "Deaths", "Dealt", "Aim"]),
    scores.players.toSorted((a, b) => b.kills - a.kills || b.dealt - a.dealt).slice(0, 12).map((row) =>
      cells("td", [arena.nameOf(row.id), row.kills, row.deaths, Math.round(row.dealt), `${row.accuracy}%`]))));
}

function shortcuts({ match, scores }) {
  if (match?.clock.kind === "warmup" && match.readyMode === "manual") return ["!ready", "!unready"];
  if (match?.phase === "side_choice") return ["!stay", "!swap"];
  return scores ? ["!bot", "!bot off", "!stats"] : [];
}

function draw() {
  if (!game) return;
  const { match, scores, life } = game;
  render(byId("banner"), match ? banner(match) : scores && h("h2", null, "Practice"));
  render(byId("board"), scores ? scoreboard(scores)
    : match && [match.team1, match.team2, match.spectators].map((team) => teamCard(team, match.phase === "warmup")));
  render(byId("shortcuts"), shortcuts(game).map((line) => button(line, () => say(line))));
  const at = life && ["x", "y", "z"].map((axis) => Math.round(life.position[axis])).join(", ");
  byId("stage-note").textContent = arena.isRunning
    ? "W A S D or the arrows move, the mouse aims, a click or F fires, space jumps, Enter chats. On a touch screen, drag on the left to move and hold on the right to fire."
    : life && life.reason !== "incarnated" ? `You were ${life.reason}, and are at ${at}.` : "Connected. No resource has placed you yet.";
}

const EVENTS = {
  ...CHAT_EVENTS,
  ...NOTIFICATION_EVENTS,
  "session:welcome"({ playerId, ticket }) {
    if (ticket) sessionStorage.setItem(TICKET, ticket);
    game = { labels: new Map() };
    arena.reset(playerId, game.labels);
    byId("me").textContent = `${sessionStorage.getItem(NAME) || "You"}, player ${playerId}`;
    resetChat();
    byId("join-form").hidden = true;
    byId("game").hidden = false;
    chatLine.focus();
    send("open77:session:gameplayReady");
    send("chat:ready");
  },
  "session:closed"(reason) {
    const result = game?.match?.result ? `${byId("banner").querySelector("h2").textContent}. ` : "";
    byId("join-note").textContent = `${result}Disconnected: ${reason}`;
  },
  "player:life": (life) => (game.life = life),
  "player:label": (label) => game.labels.set(label.playerId, label),
  "match:state"(match) {
    Object.assign(game, { match, scores: null, clockEnds: performance.now() + match.clock.remainingMs });
    arena.weapon = { range: 72, cap: 100 };
  },
  "practice:scores"(scores) {
    Object.assign(game, { scores, match: null });
    arena.weapon = scores;
  },
  "arena:map": (map) => arena.start(map),
  "arena:stop"() {
    game.scores = null;
    arena.stop();
  },
};

function join() {
  socket?.close();
  removeNotifications();
  const own = (socket = new WebSocket(new URL("play", location.href.replace(/^http/, "ws"))));
  sessionStorage.setItem(NAME, joinName.value);
  own.onopen = () => {
    byId("join-note").textContent = "Waiting to be let in.";
    send("session:hello", { name: sessionStorage.getItem(NAME), ticket: sessionStorage.getItem(TICKET) ?? undefined });
  };
  own.onmessage = ({ data }) => {
    const [name, ...args] = JSON.parse(data);
    if (name === "arena:state") {
      arena.receive(args[0]);
    } else if (Object.hasOwn(EVENTS, name)) {
      EVENTS[name](...args);
      draw();
    }
  };
  own.onclose = () => {
    if (socket !== own) return;
    if (!byId("join-note").textContent.includes("Disconnected")) byId("join-note").textContent = "Disconnected.";
    game = socket = undefined;
    removeNotifications();
    arena.stop();
    byId("game").hidden = true;
    byId("join-form").hidden = false;
    byId("join-as-guest").hidden = !sessionStorage.getItem(TICKET);
  };
}

/**
 * Opens the view. A join link has a ticket, and joins at once.
 * @param {URLSearchParams} parameters
 */
export function openPlay(parameters) {
  joinName.value = parameters.get("name") ?? sessionStorage.getItem(NAME) ?? "";
  if (parameters.has("ticket")) {
    sessionStorage.setItem(TICKET, parameters.get("ticket"));
    join();
  } else if (!game) {
    joinName.focus();
  }
}

byId("join-form").onsubmit = (event) => {
  event.preventDefault();
  join();
};
byId("join-as-guest").onclick = () => {
  sessionStorage.removeItem(TICKET);
  join();
};
byId("leave").onclick = () => socket?.close();
byId("chat-form").onsubmit = (event) => {
  event.preventDefault();
  say(chatLine.value);
  chatLine.value = "";
  byId("arena").focus();
};
byId("arena").addEventListener("keydown", (event) => {
  if (event.key === "Enter") {
    event.preventDefault();
    chatLine.focus();
  }
});
setInterval(draw, 250);
