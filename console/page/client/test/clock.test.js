// Tests of the library on a stepped clock and a scripted socket, for what a real server cannot be made to do.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "../readyroom.js";

const settle = () => new Promise(setImmediate);

/** Returns a client whose sockets and timers the test controls, with the changes of its status. */
function setUp(t, options, address = "http://127.0.0.1:1") {
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  const sockets = [];
  class ScriptedSocket extends EventTarget {
    sent = [];
    constructor(url) {
      super();
      this.url = url;
      sockets.push(this);
    }
    send(text) {
      this.sent.push(JSON.parse(text));
    }
    close() {}
    fire(type) {
      this.dispatchEvent(new Event(type));
    }
    receive(...frame) {
      this.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(frame) }));
    }
  }

  const client = new Client(address, { WebSocket: ScriptedSocket, ...options });
  const changes = [];
  client.onStatus((change) => changes.push(change));
  const connected = client.connect();
  connected.catch(() => {});
  t.after(() => client.close());

  /** Returns the socket of the current attempt, after any wait for it. */
  async function attempt() {
    if (client.status === "waiting") t.mock.timers.tick(changes.at(-1).retryInMs);
    await settle();
    return sockets.at(-1);
  }
  async function admit() {
    const socket = await attempt();
    socket.fire("open");
    socket.receive("session:welcome", { playerId: 1, identifier: "guest:a", ticket: `guest ${sockets.length}` });
    return socket;
  }
  return { client, connected, changes, sockets, attempt, admit };
}

for (const [address, url] of [
  ["https://example.com/game", "wss://example.com/game/play"],
  ["http://example.com/game/#play", "ws://example.com/game/play"],
  ["ws://example.com", "ws://example.com/play"],
  ["wss://example.com/socket", "wss://example.com/socket"],
]) {
  test(`${address} has its socket at ${url}`, async (t) => {
    assert.equal((await setUp(t, {}, address).attempt()).url, url);
  });
}

test("mistakes in the options are named", () => {
  const make = (options) => () => new Client("http://127.0.0.1:1", { WebSocket: EventTarget, ...options });
  assert.throws(() => new Client("localhost:7777"), /must be a URL/);
  assert.throws(make({ WebSocket: null }), /--experimental-websocket/);
  assert.throws(make({ tiket: "x" }), /no option tiket/);
  assert.throws(make({ ticket: Promise.resolve("x") }), /ticket must be/);
  assert.throws(make({ callTimeoutMs: Infinity }), /callTimeoutMs/);
  assert.throws(make({ reconnectAttempts: NaN }), /reconnectAttempts/);
});

test("the backoff doubles up to its limit with jitter, and only a lasting session resets it", async (t) => {
  const { changes, admit } = setUp(t);
  const shares = new Set();
  for (const limit of [500, 1000, 2000, 4000, 8000, 15_000, 15_000]) {
    (await admit()).fire("close");
    const share = changes.at(-1).retryInMs / limit;
    assert.ok(share >= 0.5 && share <= 1, `${share} of ${limit}`);
    shares.add(share);
  }
  assert.ok(shares.size > 1);

  const socket = await admit();
  t.mock.timers.tick(10_000);
  socket.fire("close");
  assert.ok(changes.at(-1).retryInMs <= 500);
});

for (const [reason, status] of [
  ["connection_timeout: silent", "waiting"],
  ["client_not_reading", "waiting"],
  ["connection_gate_unavailable: try again later", "waiting"],
  ["server_full", "waiting"],
  ["too_many_guests: join later", "waiting"],
  ["server_full: a player with a ticket took this guest's place", "closed"],
  ["rate_limited: the limit is 120 events a second", "closed"],
  ["ticket_expired: get a new ticket", "closed"],
]) {
  test(`after "${reason}" a player is ${status}`, async (t) => {
    const { client, admit } = setUp(t);
    const socket = await admit();
    socket.receive("session:closed", reason);
    socket.fire("close");
    assert.equal(client.status, status);
  });
}

test("a newcomer is told at once that the server is full", async (t) => {
  const { connected, attempt } = setUp(t);
  (await attempt()).receive("session:closed", "server_full");
  await assert.rejects(connected, { code: "server_full" });
});

test("reconnecting can be turned off", async (t) => {
  const { client, admit } = setUp(t, { reconnectAttempts: 0 });
  (await admit()).fire("error");
  assert.equal(client.status, "closed");
});

test("timers that are an hour late raise no false alarm, and still find a dead link", async (t) => {
  const { client, admit } = setUp(t);
  const socket = await admit();
  const realNow = Date.now;
  let sleptMs = 0;
  t.mock.method(Date, "now", () => realNow() + sleptMs);
  const checkAfterSleep = () => {
    sleptMs += 3_600_000;
    t.mock.timers.tick(5000);
  };

  for (let round = 0; round < 5; round++) {
    socket.sent = [];
    checkAfterSleep();
    checkAfterSleep();
    assert.deepEqual(socket.sent, [["session:ping"]]);
    checkAfterSleep();
    socket.receive("session:pong");
  }
  assert.equal(client.status, "connected");
  for (let check = 0; check < 4; check++) checkAfterSleep();
  assert.equal(client.status, "waiting");
});

test("a tab that is shown tries again at once, unless its client is closed", async (t) => {
  const tab = new EventTarget();
  globalThis.document = tab;
  t.after(() => delete globalThis.document);
  const { client, admit } = setUp(t);

  (await admit()).fire("close");
  tab.dispatchEvent(new Event("visibilitychange"));
  assert.equal(client.status, "connecting");

  (await admit()).fire("close");
  client.close();
  tab.dispatchEvent(new Event("visibilitychange"));
  assert.equal(client.status, "closed");
});

test("no step of a join waits for ever", async (t) => {
  const tickets = [() => Promise.reject(new Error("down")), () => new Promise(() => {})];
  const { changes, attempt } = setUp(t, { ticket: () => tickets.shift()?.() });
  await settle();
  assert.equal(changes.at(-1).reason, "ticket_unavailable: down");

  for (const silentParty of [/ticket function/, /server/]) {
    await attempt();
    t.mock.timers.tick(20_000);
    assert.match(changes.at(-1).reason, silentParty);
  }

  const socket = await attempt();
  socket.fire("open");
  for (let second = 0; second < 120; second++) {
    socket.receive("session:pong");
    t.mock.timers.tick(1000);
  }
  assert.equal(changes.at(-1).reason, "connection_timeout: no welcome came");
});

test("nothing of an old session reaches the next, except a guest's ticket", async (t) => {
  const { client, admit } = setUp(t);
  let answer;
  client.handle("peer", "slow", () => new Promise((resolve) => (answer = resolve)));
  const old = await admit();
  old.receive("callback:request", 1, "peer", "slow");
  old.fire("close");

  const current = await admit();
  answer("late");
  old.receive("session:closed", "replaced: the same player connected again");
  await settle();
  assert.deepEqual(current.sent, [["session:hello", { ticket: "guest 1" }]]);
  assert.equal(client.status, "connected");
});

for (const status of ["connecting", "connected", "waiting"]) {
  test(`a listener may close a client that is ${status}`, async (t) => {
    const { client, sockets, admit, attempt } = setUp(t);
    const seenLater = [];
    client.onStatus((change) => change.status === status && client.close());
    client.onStatus((change) => seenLater.push(change.status));
    (await admit()).fire("close");
    await attempt();

    t.mock.timers.tick(600_000);
    await settle();
    assert.equal(sockets.length, 1);
    assert.equal(seenLater.at(-1), "closed");
  });
}

test("a listener that throws disturbs nothing else", async (t) => {
  const { client, admit } = setUp(t);
  const reported = t.mock.method(console, "error", () => {});
  const later = t.mock.fn();
  client.on("event", () => assert.fail("a bug"));
  client.on("event", later);
  (await admit()).receive("event");
  assert.equal(later.mock.callCount(), 1);
  assert.ok(reported.mock.calls.some((call) => call.arguments[0].message === "a bug"));
});

test("no name of a bag, key or event is special, and the end of a session deletes each key", async (t) => {
  const { client, admit } = setUp(t);
  const socket = await admit();
  socket.receive("state:set", "__proto__", "polluted", 1);
  socket.receive("state:set", "global", "__proto__", { polluted: 2 });
  socket.receive("constructor");
  assert.equal({}.polluted, undefined);
  assert.equal(client.getState("global", "polluted"), undefined);
  assert.deepEqual(client.getState("global", "__proto__"), { polluted: 2 });

  const deleted = [];
  client.onState(({ key, value }) => deleted.push([key, value]));
  socket.fire("close");
  assert.deepEqual(deleted, [["polluted", undefined], ["__proto__", undefined]]);
});

test("streams that never end make way for those that do", async (t) => {
  const { client, admit } = setUp(t);
  const socket = await admit();
  const seen = [];
  client.on("session:warning", (warning) => seen.push(warning.code));
  client.on("big", (text) => seen.push(text.length));
  const megabytes = (count) => "x".repeat(count * 2 ** 20);

  for (let stream = 1; stream <= 22; stream++) socket.receive("latent:piece", stream, `["big","${megabytes(3)}`, false);
  socket.receive("latent:piece", 1, '"]', true);
  socket.receive("latent:piece", 22, '"]', true);
  socket.receive("latent:piece", 23, `["big","${megabytes(5)}"]`, true);
  assert.deepEqual(seen, ["latent_dropped", 3 * 2 ** 20, "latent_dropped"]);
});
