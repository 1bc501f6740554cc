// The operator's views of players, resources, tunables, the log and the console.

import { act, execute } from "./api.js";
import { appendLines, button, byId, duration, h, pill, render } from "./dom.js";

/** The one sentence that answers "nothing happens when I join". */
function verdict(player) {
  const holders = player.Holds.filter((hold) => !hold.Ending).map((hold) => hold.Resource);
  if (holders.length > 0) return pill("wait", `held by ${holders.join(", ")}`);
  if (!player.Body) return pill("wait", "gate open, but their client has not reported a body");
  return player.Detail.startsWith("timeout:") ? pill("bad", `ready after ${player.Detail}`) : pill("good", "ready");
}

function holdRow(player, hold, span) {
  const stands = !hold.Ending;
  const tone = stands ? "wait" : hold.Ending === "expired" ? "bad" : "good";
  const part = (kind, from, to) => h(`span.${kind}`, { css: { left: `${(99 * from) / span}%`, width: `${(99 * (to - from)) / span}%` } });
  return h("div.hold", null,
    h("span", null, hold.Resource, h("span.dim", null, ` ${hold.Reason}`)),
    h(`div.track.${tone}`, null,
      part("spent", hold.Since, stands ? player.Age : hold.Until), stands && part("left", player.Age, hold.Until)),
    h(`span.figure.${stands ? "wait" : "dim"}`, null, stands
      ? `${duration(player.Age - hold.Since)} so far, ${duration(Math.max(hold.Until - player.Age, 0))} left`
      : `${hold.Ending} after ${duration(hold.Until - hold.Since)}`));
}

function playerCard(player) {
  const held = player.Holds.some((hold) => !hold.Ending);
  const span = Math.max(1, ...player.Holds.map((hold) => hold.Until));
  return h(`div.card.player${held ? ".held" : ""}`, { key: `session ${player.Session}` },
    h("div.bar", null,
      h("h3", null, player.Name),
      verdict(player),
      player.Tag && pill("dim", player.Tag),
      h("span.dim", null, `${player.Bot ? "bot" : "player"} ${player.ID}, ${player.Identifier}, on for ${duration(player.Age)}`),
      h("div.actions", { key: "actions" },
        held && button("Release", () => act(`ready release ${player.ID}`), "release"),
        Object.assign(button("Kick", () => act(`kick ${player.ID}`)), { key: "kick" }))),
    player.Holds.map((hold) => holdRow(player, hold, span)));
}

export function showPlayers(state) {
  byId("participants").textContent = state.Participants.length > 0
    ? `Each joiner is held by ${state.Participants.join(", ")}.` : "No resource holds joiners.";
  render(byId("faults"), state.Resources.filter((resource) => resource.Fault).map((resource) =>
    h("div.card.fault", null, h("strong", null, resource.Name),
      resource.State === "running" ? " runs its old version: " : ` is ${resource.State}: `, resource.Fault)));
  const more = state.Found - state.Players.length;
  render(byId("player-list"), state.Players.map(playerCard),
    more > 0 && h("p.empty", null, `And ${more} more. Search to find them.`),
    state.Found === 0 && h("p.empty", null, "Nobody is here. ",
      h("a", { href: "#play", target: "_blank", rel: "noopener" }, "Join in a new tab.")));
}

function resourceCard(resource) {
  const running = resource.State === "running";
  const tone = resource.Fault ? "bad" : running ? "good" : "dim";
  const action = (label, verb) => button(label, () => act(`${verb} ${resource.Name}`), `quiet.${verb}`);
  return h(`div.card${resource.Fault ? ".fault" : ""}`, { key: resource.Name, id: `resource-${resource.Name}` },
    h("div.bar", null,
      h("h3", null, resource.Name),
      pill(tone, resource.State),
      h("span.dim.figure", null, resource.Version, running &&
        `, CPU ${resource.CPU.toFixed(1)} ms, ${Math.ceil(resource.Memory / 1024)} KiB, ${resource.Tasks} tasks, ${resource.Errors} errors`),
      h("div.actions", null, running ? [action("Reload", "reload"), action("Stop", "stop")] : action("Start", "start"))),
    (resource.Fault || resource.LastError) && h("p.bad", null, resource.Fault || `Last error: ${resource.LastError}`));
}

export const showResources = (state) => render(byId("resource-list"), state.Resources.map(resourceCard));

function tunableRow(tunable) {
  const target = `${tunable.Resource} "${tunable.Key}"`;
  const value = tunable.Pending || tunable.Value;
  const choices = tunable.Type === "boolean" ? ["true", "false"] : tunable.Choices;
  const field = { ariaLabel: tunable.Key, value, onchange: (event) => act(`tunables set ${target} ${event.target.value || '""'}`) };
  const range = { type: "number", min: tunable.Min ?? "", max: tunable.Max ?? "", step: tunable.Step ?? "any" };
  return h("div.row", { key: tunable.Key },
    h("span", null, tunable.Key, tunable.Unit && ` (${tunable.Unit})`,
      h("small", null, tunable.Meaning, tunable.Pending && ` Still ${tunable.Value} for now.`)),
    value !== tunable.Default && button("Reset", () => act(`tunables reset ${target}`)),
    choices.length > 0
      ? h("select", { key: "field", ...field }, choices.map((choice) => h("option", null, choice)))
      : h("input", { key: "field", ...(tunable.Type === "string" ? {} : range), ...field }));
}

export function showTunables(state) {
  const groups = Map.groupBy(state.Tunables, (tunable) => [tunable.Resource, tunable.Group].filter(Boolean).join(": "));
  render(byId("tunable-list"), groups.size === 0 ? h("p.empty", null, "No running resource has declared a tunable.")
    : h("div.columns", null, [...groups].map(([title, rows]) =>
      h("div.card", { key: title }, h("div.bar", null, h("h3", null, title)), rows.map(tunableRow)))));
}

export function showLog(lines) {
  appendLines(byId("log-lines"), lines.map((line) =>
    h(`div.${{ WRN: "wait", ERR: "bad" }[line.level] ?? "plain"}`, null,
      h("span.dim", null, `${new Date(line.time).toLocaleTimeString([], { hour12: false })} `),
      `${line.level} ${line.logger && `[${line.logger}] `}${line.message}`, line.traceback && `\n${line.traceback}`)));
}

byId("only-faults").onchange = (event) => byId("log-lines").classList.toggle("only-faults", event.target.checked);

const typed = [];
let recalled = 0;

byId("console-line").onkeydown = (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step) {
    event.preventDefault();
    recalled = Math.min(Math.max(recalled + step, 0), typed.length);
    event.target.value = typed[recalled] ?? "";
  }
};

byId("console-form").onsubmit = async (event) => {
  event.preventDefault();
  const line = byId("console-line").value;
  byId("console-line").value = "";
  recalled = typed.push(line);
  const reply = await execute(line);
  appendLines(byId("console-lines"), [h("div", null,
    h("div.good", null, `> ${line}`), reply.lines.join("\n"), reply.error && h("div.bad", null, reply.error))]);
};
