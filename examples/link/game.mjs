// A whole game on the link. Its players live on a line, and are played by typing:
// "Ada joins", "Ada says hello", "Ada walks" and "Ada leaves".
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Link } from "./link.mjs";

/** @typedef {{key: string, name: string, held: boolean, position: import("./link.mjs").Vector}} Player */

/** @type {Map<string, Player>} The players who are on, by key. */
const players = new Map();
const link = new Link(process.argv[2], process.env.READYROOM_GAME_TOKEN ?? "", {
  hello: { name: "line", map: "road", abilities: ["bodies", "positions", "placement"] },
  onSession: () => players.forEach(announce),
  onOrder: obey,
  onAbandoned: () => players.forEach((player) => (player.held = false)),
});

/** @param {Player} player Someone whom the host does not know yet. */
function announce(player) {
  player.held = !link.isAbandoned;
  link.report({ type: "join", player: player.key, name: player.name });
  link.report({ type: "body", player: player.key, position: player.position });
}

/** @param {import("./link.mjs").Order} order */
function obey(order) {
  if (order.type === "say") {
    const line = order.author ? `<${order.author}> ${order.text}` : order.text;
    const readers = order.players.flatMap((key) => players.get(key) ?? []);
    readers.forEach((reader) => console.log(`${reader.name} reads: ${line}`));
    return;
  }

  const player = players.get(order.player);
  let error;
  if (!player) {
    error = "no_such_player";
  } else if (order.type === "release") {
    player.held = false;
    console.log(`${player.name} may play`);
  } else if (order.type === "kick") {
    players.delete(player.key);
    console.log(`${player.name} is kicked: ${order.reason}`);
  } else if (order.type === "teleport") {
    player.position = order.position ?? player.position;
    console.log(`${player.name} is at ${player.position.x}`);
  } else {
    error = "unsupported_by_game";
  }
  if (order.id) {
    link.report({ type: "done", id: order.id, error, position: player?.position });
  }
}

/** @param {string} line What was typed. */
function play(line) {
  const [name, verb, ...words] = line.trim().split(" ");
  const player = [...players.values()].find((other) => other.name === name);
  if (!player && verb === "joins") {
    const joiner = { key: randomUUID(), name, held: true, position: { x: 0, y: 0, z: 0 } };
    players.set(joiner.key, joiner);
    announce(joiner);
  } else if (player && verb === "says") {
    link.report({ type: "chat", player: player.key, text: words.join(" ") });
  } else if (player?.held && verb === "walks") {
    console.log(`${name} is held`);
  } else if (player && verb === "walks") {
    player.position.x += 1;
    console.log(`${name} is at ${player.position.x}`);
    link.report({ type: "positions", bodies: [{ player: player.key, ...player.position }] });
  } else if (player && verb === "leaves") {
    players.delete(player.key);
    link.report({ type: "leave", player: player.key });
  } else {
    console.log('Type "NAME joins", and then "NAME says TEXT", "NAME walks" or "NAME leaves".');
  }
}

link.startSession();
createInterface({ input: process.stdin }).on("line", play).on("close", () => process.exit());
