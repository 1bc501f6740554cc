// The operator's views of players, resources, tunables, the log and the console.
// Their data is the reply of page/state, in which times are milliseconds.

import { execute, runConsoleAction } from "./api.js";
import { appendLines, button, byId, formatDuration, h, inputById, newTabLink, pill, render, withKey } from "./dom.js";

// Players

/** A timeline leaves a little of its track free, so that the shortest bar still fits at its end. */
const TIMELINE_PERCENT = 99;

const isActive = (hold) => !hold.Ending;

/** Makes the pill that says what a player is waiting for, which answers "nothing happens when I join". */
function gatePill(player) {
  const holders = player.Holds.filter(isActive).map((hold) => hold.Resource);
  if (holders.length > 0) return pill("wait", `held by ${holders.join(", ")}`);
  if (!player.Body) return pill("wait", "gate open, but their client has not reported a body");
  if (player.Detail.startsWith("timeout:")) return pill("bad", `ready after ${player.Detail}`);
  return pill("good", "ready");
}

/** Makes the bar for a stretch of time, on a timeline that starts when the player connected. */
function timelineBar(kind, fromMs, toMs, timelineMs) {
  const percent = (ms) => `${(TIMELINE_PERCENT * ms) / timelineMs}%`;
  return h(`span.${kind}`, { css: { left: percent(fromMs), width: percent(toMs - fromMs) } });
}

/** Makes the timeline and the figures of a hold that still stands. Its `Until` is its deadline. */
function activeHoldCells(hold, player, timelineMs) {
  const spent = formatDuration(player.Age - hold.Since);
  const left = formatDuration(Math.max(hold.Until - player.Age, 0));
  return [
    h("div.track.wait", null,
      timelineBar("spent", hold.Since, player.Age, timelineMs),
      timelineBar("left", player.Age, hold.Until, timelineMs)),
    h("span.figure.wait", null, `${spent} so far, ${left} left`),
  ];
}

/** Makes the timeline and the figures of a hold that has ended. */
function endedHoldCells(hold, timelineMs) {
  const tone = hold.Ending === "expired" ? "bad" : "good";
  return [
    h(`div.track.${tone}`, null, timelineBar("spent", hold.Since, hold.Until, timelineMs)),
    h("span.figure.dim", null, `${hold.Ending} after ${formatDuration(hold.Until - hold.Since)}`),
  ];
}

function holdRow(hold, player, timelineMs) {
  return h("div.hold", null,
    h("span", null, hold.Resource, h("span.dim", null, ` ${hold.Reason}`)),
    isActive(hold) ? activeHoldCells(hold, player, timelineMs) : endedHoldCells(hold, timelineMs));
}

function playerCard(player) {
  const isHeld = player.Holds.some(isActive);
  const kind = player.Bot ? "bot" : "player";
  const actions = h("div.actions", { key: "actions" },
    isHeld && button("Release", () => runConsoleAction(`ready release ${player.ID}`), "release"),
    withKey("kick", button("Kick", () => runConsoleAction(`kick ${player.ID}`))));
  const heading = h("div.bar", null,
    h("h3", null, player.Name),
    gatePill(player),
    player.Tag && pill("dim", player.Tag),
    h("span.dim", null, `${kind} ${player.ID}, ${player.Identifier}, on for ${formatDuration(player.Age)}`),
    actions);

  const timelineMs = Math.max(1, ...player.Holds.map((hold) => hold.Until));
  const holds = player.Holds.map((hold) => holdRow(hold, player, timelineMs));
  const selector = isHeld ? "div.card.player.held" : "div.card.player";
  return h(selector, { key: `session ${player.Session}` }, heading, holds);
}

function faultCard(resource) {
  const condition = resource.State === "running" ? " runs its old version: " : ` is ${resource.State}: `;
  return h("div.card.fault", null, h("strong", null, resource.Name), condition, resource.Fault);
}

/**
 * Makes the line about a game that runs outside the server. It is a fault while the game is out of reach.
 * @param {{ Name: string, Map: string, Attached: boolean, LinkBroken: boolean }} game
 */
function gameLine(game) {
  if (!game.Attached) return h("div.card.fault", null, "The game is not attached, so nobody can join.");
  if (game.LinkBroken) return h("div.card.fault", null, "The link to the game is broken, so this list may be old.");
  return h("p.dim", null, game.Name || "The game", " is attached", game.Map && `, on the map ${game.Map}`, ".");
}

/** Shows the players, under any resources that failed to load, which are often why a player is stuck. */
export function showPlayers(state) {
  const holders = state.Participants.join(", ");
  byId("participants").textContent = holders ? `Each joiner is held by ${holders}.` : "No resource holds joiners.";
  render(byId("game-status"), state.Game && gameLine(state.Game));
  render(byId("faults"), state.Resources.filter((resource) => resource.Fault).map(faultCard));

  const notShown = state.Found - state.Players.length;
  render(byId("player-list"),
    state.Players.map(playerCard),
    notShown > 0 && h("p.empty", null, `And ${notShown} more. Search to find them.`),
    state.Found === 0 && h("p.empty", null, "Nobody is here. ", newTabLink("a", "#play", "Join in a new tab.")));
}

// Resources

function usageOf({ CPU, Memory, Tasks, Errors }) {
  return `CPU ${CPU.toFixed(1)} ms, ${Math.ceil(Memory / 1024)} KiB, ${Tasks} tasks, ${Errors} errors`;
}

function statePill(resource) {
  if (resource.Fault) return pill("bad", resource.State);
  return pill(resource.State === "running" ? "good" : "dim", resource.State);
}

function resourceCard(resource) {
  const isRunning = resource.State === "running";
  const action = (label, verb) => button(label, () => runConsoleAction(`${verb} ${resource.Name}`), `quiet.${verb}`);
  const actions = isRunning ? [action("Reload", "reload"), action("Stop", "stop")] : [action("Start", "start")];
  const heading = h("div.bar", null,
    h("h3", null, resource.Name),
    statePill(resource),
    h("span.dim.figure", null, resource.Version, isRunning && `, ${usageOf(resource)}`),
    h("div.actions", null, actions));

  const problem = resource.Fault || (resource.LastError && `Last error: ${resource.LastError}`);
  const selector = resource.Fault ? "div.card.fault" : "div.card";
  return h(selector, { key: resource.Name, id: `resource-${resource.Name}` },
    heading,
    problem && h("p.bad", null, problem));
}

export function showResources(state) {
  render(byId("resource-list"), state.Resources.map(resourceCard));
}

// Tunables

/** Returns the arguments by which the console's `tunables` command names a tunable. */
const consoleNameOf = (tunable) => `${tunable.Resource} "${tunable.Key}"`;

/** Makes the list, text field or number field that changes a tunable. */
function tunableField(tunable, value) {
  const onchange = (event) => {
    const argument = event.target.value || '""';
    runConsoleAction(`tunables set ${consoleNameOf(tunable)} ${argument}`);
  };
  const properties = { key: "field", ariaLabel: tunable.Key, value, onchange };

  const choices = tunable.Type === "boolean" ? ["true", "false"] : tunable.Choices;
  if (choices.length > 0) return h("select", properties, choices.map((choice) => h("option", null, choice)));
  if (tunable.Type === "string") return h("input", properties);

  const range = { min: tunable.Min ?? "", max: tunable.Max ?? "", step: tunable.Step ?? "any" };
  return h("input", { type: "number", ...range, ...properties });
}

function tunableRow(tunable) {
  const value = tunable.Pending || tunable.Value;
  const description = h("small", null, tunable.Meaning, tunable.Pending && ` Still ${tunable.Value} for now.`);
  const reset = () => runConsoleAction(`tunables reset ${consoleNameOf(tunable)}`);
  return h("div.row", { key: tunable.Key },
    h("span", null, tunable.Key, tunable.Unit && ` (${tunable.Unit})`, description),
    value !== tunable.Default && button("Reset", reset),
    tunableField(tunable, value));
}

function tunableGroupCard(title, tunables) {
  return h("div.card", { key: title },
    h("div.bar", null, h("h3", null, title)),
    tunables.map(tunableRow));
}

export function showTunables(state) {
  if (state.Tunables.length === 0) {
    render(byId("tunable-list"), h("p.empty", null, "No running resource has declared a tunable."));
    return;
  }
  const titleOf = ({ Resource, Group }) => (Group ? `${Resource}: ${Group}` : Resource);
  const groups = Map.groupBy(state.Tunables, titleOf);
  const cards = [...groups].map(([title, tunables]) => tunableGroupCard(title, tunables));
  render(byId("tunable-list"), h("div.columns", null, cards));
}

// The log

const LEVEL_TONES = { WRN: "wait", ERR: "bad" };

function logLine({ time, level, logger, message, traceback }) {
  const timeOfDay = new Date(time).toLocaleTimeString([], { hour12: false });
  const source = logger ? `[${logger}] ` : "";
  return h(`div.${LEVEL_TONES[level] ?? "plain"}`, null,
    h("span.dim", null, `${timeOfDay} `),
    `${level} ${source}${message}`,
    traceback && `\n${traceback}`);
}

/** Adds lines to the end of the log view. */
export function showLog(lines) {
  appendLines(byId("log-lines"), lines.map(logLine));
}

const onlyFaults = inputById("only-faults");
onlyFaults.onchange = () => byId("log-lines").classList.toggle("only-faults", onlyFaults.checked);

// The console

const HISTORY_STEPS = { ArrowUp: -1, ArrowDown: 1 };

const consoleLine = inputById("console-line");
/** @type {string[]} */
const typedLines = [];
/** The index of the line that the arrow keys have brought back. One past the last line stands for a new line. */
let historyIndex = 0;

consoleLine.onkeydown = (event) => {
  const step = HISTORY_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  historyIndex = Math.min(Math.max(historyIndex + step, 0), typedLines.length);
  consoleLine.value = typedLines[historyIndex] ?? "";
};

byId("console-form").onsubmit = async (event) => {
  event.preventDefault();
  const line = consoleLine.value;
  consoleLine.value = "";
  typedLines.push(line);
  historyIndex = typedLines.length;

  const reply = await execute(line);
  const entry = h("div", null,
    h("div.good", null, `> ${line}`),
    reply.lines.join("\n"),
    reply.error && h("div.bad", null, reply.error));
  appendLines(byId("console-lines"), [entry]);
};
