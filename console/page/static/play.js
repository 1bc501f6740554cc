// The play view, which is a real client of the server. This module keeps the connection, and passes
// each event to the arena, the chat, the notifications or the panels.

import { Arena } from "./arena.js";
import { CHAT_EVENTS, resetChat } from "./chat.js";
import { byId, inputById } from "./dom.js";
import { NOTIFICATION_EVENTS, removeNotifications } from "./notifications.js";
import { showPanels } from "./panels.js";

// These are keys of sessionStorage. Each tab has its own, so each tab is another player.
const TICKET_KEY = "readyroom.ticket";
const NAME_KEY = "readyroom.name";

/** The panels are redrawn this often, so that the clock runs between events. */
const REDRAW_MS = 250;
/** The reach of the knife and the full health in a match, which match:state does not carry. */
const MATCH_RULES = { range: 72, cap: 100 };

const canvas = /** @type {HTMLCanvasElement} */ (byId("arena"));
const chatLine = inputById("chat-line");
const joinName = inputById("join-name");
const joinNote = byId("join-note");
const arena = new Arena(canvas, (input) => send("arena:input", input));

/** @type {WebSocket|undefined} */
let socket;
/** @type {import("./panels.js").Game|undefined} This is undefined until the server has let the player in. */
let game;

/**
 * Sends an event to the server, or drops it if there is no connection.
 * @param {string} event
 * @param {...any} args
 */
function send(event, ...args) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify([event, ...args]));
}

/** @param {string} line */
function say(line) {
  send("chat:submit", line);
}

function redraw() {
  if (game) showPanels(game, arena, say);
}

/** @param {{ playerId: number, ticket?: string }} welcome */
function startSession({ playerId, ticket }) {
  if (ticket) sessionStorage.setItem(TICKET_KEY, ticket);
  game = { labels: new Map() };
  arena.reset(playerId, game.labels);
  resetChat();

  byId("me").textContent = `${sessionStorage.getItem(NAME_KEY) || "You"}, player ${playerId}`;
  byId("join-form").hidden = true;
  byId("game").hidden = false;
  chatLine.focus();

  send("open77:session:gameplayReady");
  send("chat:ready");
}

/**
 * Says why the server is closing the connection. The result of a match is repeated, since its banner will be hidden.
 * @param {string} reason
 */
function showCloseReason(reason) {
  const result = game?.match?.result ? `${byId("banner").querySelector("h2").textContent}. ` : "";
  joinNote.textContent = `${result}Disconnected: ${reason}`;
}

/** Goes back to the join form, once the connection has closed. */
function endSession() {
  const hasReason = joinNote.textContent.includes("Disconnected");
  if (!hasReason) joinNote.textContent = "Disconnected.";

  game = undefined;
  socket = undefined;
  removeNotifications();
  arena.stop();

  byId("game").hidden = true;
  byId("join-form").hidden = false;
  byId("join-as-guest").hidden = !sessionStorage.getItem(TICKET_KEY);
}

/** The handlers of the server's events, by name. The panels are redrawn after each. */
const EVENTS = {
  ...CHAT_EVENTS,
  ...NOTIFICATION_EVENTS,
  "session:welcome": startSession,
  "session:closed": showCloseReason,
  "player:life"(life) {
    game.life = life;
  },
  "player:label"(label) {
    game.labels.set(label.playerId, label);
  },
  "match:state"(match) {
    game.match = match;
    game.scores = null;
    game.clockEndsAt = performance.now() + match.clock.remainingMs;
    arena.rules = MATCH_RULES;
  },
  "practice:scores"(scores) {
    game.scores = scores;
    game.match = null;
    arena.rules = { range: scores.range, cap: scores.cap };
  },
  "arena:map"(map) {
    arena.start(map);
  },
  "arena:stop"() {
    game.scores = null;
    arena.stop();
  },
};

/** @param {MessageEvent<string>} message */
function receive(message) {
  const [event, ...args] = JSON.parse(message.data);
  if (event === "arena:state") {
    // This event comes 40 times a second, which is too often to redraw the panels.
    arena.receive(args[0]);
  } else if (Object.hasOwn(EVENTS, event)) {
    EVENTS[event](...args);
    redraw();
  }
}

function sendHello() {
  joinNote.textContent = "Waiting to be let in.";
  const name = sessionStorage.getItem(NAME_KEY);
  const ticket = sessionStorage.getItem(TICKET_KEY) ?? undefined;
  send("session:hello", { name, ticket });
}

/** Connects to the server, in place of any earlier connection. */
function join() {
  socket?.close();
  removeNotifications();
  sessionStorage.setItem(NAME_KEY, joinName.value);

  const connection = new WebSocket(new URL("play", location.href.replace(/^http/, "ws")));
  connection.onopen = sendHello;
  connection.onmessage = receive;
  connection.onclose = () => {
    // A connection that has been replaced must not end the session of its successor.
    if (socket === connection) endSession();
  };
  socket = connection;
}

/**
 * Opens the view. If the address is a join link, which has a ticket, the player joins at once.
 * @param {URLSearchParams} parameters
 */
export function openPlay(parameters) {
  joinName.value = parameters.get("name") ?? sessionStorage.getItem(NAME_KEY) ?? "";
  if (parameters.has("ticket")) {
    sessionStorage.setItem(TICKET_KEY, parameters.get("ticket"));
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
  sessionStorage.removeItem(TICKET_KEY);
  join();
};

byId("leave").onclick = () => socket?.close();

byId("chat-form").onsubmit = (event) => {
  event.preventDefault();
  say(chatLine.value);
  chatLine.value = "";
  canvas.focus();
};

canvas.addEventListener("keydown", (event) => {
  if (event.key === "Enter") {
    event.preventDefault();
    chatLine.focus();
  }
});

setInterval(redraw, REDRAW_MS);
