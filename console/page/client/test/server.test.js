// Tests of the library against the real readyroom command. TestTheClientLibraryInNode in cmd/readyroom runs them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "../readyroom.js";
import { next, nextEvent, nextStatus, Server, startProxy } from "./server.js";

function newClient(t, url, options) {
  const client = new Client(url, { name: "Ada", minRetryMs: 20, maxRetryMs: 100, ...options });
  t.after(() => client.close());
  return client;
}

async function join(t, url, options) {
  const client = newClient(t, url, options);
  await client.connect();
  return client;
}

const nextChange = (client, key) => next((listener) => client.onState(listener), (change) => change.key === key);

test("events go both ways, and one that is too large costs no session", async (t) => {
  const client = await join(t, (await Server.start(t)).url);
  assert.throws(() => client.emit("echo", "語".repeat(20_000)), { code: "frame_too_large" });

  const args = ["é😀", 1.5, { list: [true] }];
  assert.equal(client.emit("echo", ...args), true);
  assert.deepEqual(await nextEvent(client, "echo"), args);

  client.close();
  assert.equal(client.emit("echo"), false);
});

test("the client knows its name, whoever chose it", async (t) => {
  const server = await Server.start(t);
  const guest = await join(t, server.url);
  assert.equal(guest.name, "Ada");

  const renamed = nextEvent(guest, "player:label");
  const owner = await join(t, server.url, { name: "Bob", ticket: server.ticket("steam:1", "Ada") });
  await renamed;
  await owner.call("peer", "divide", 1, 1); // The guest's label has reached this client too.
  assert.deepEqual([guest.name, owner.name], ["Ada (1)", "Ada"]);

  const nameless = await join(t, server.url, { name: undefined, ticket: server.ticket("steam:2") });
  assert.equal(nameless.name, "Player");

  guest.close();
  assert.equal(guest.name, undefined);
});

test("callbacks to the server answer, fail and time out", async (t) => {
  const client = await join(t, (await Server.start(t)).url);
  assert.equal(await client.call("peer", "divide", 7, 2), 3);
  assert.deepEqual(await client.request({ resource: "peer", name: "divide", args: [7, 2] }), [3, 1]);
  await assert.rejects(client.call("peer", "divide", 7, 0), /main\.lua/);
  await assert.rejects(client.call("peer", "absent"), { code: "callback_not_found" });
  await assert.rejects(client.request({ resource: "peer", name: "hang", timeoutMs: 30 }), { code: "callback_timeout" });

  const open = client.call("peer", "hang");
  client.close();
  await assert.rejects(open, { code: "disconnected" });
  await assert.rejects(client.call("peer", "divide", 1, 1), { code: "not_connected" });
});

test("callbacks from the server answer, fail and time out", async (t) => {
  const client = await join(t, (await Server.start(t)).url);
  const ask = (...args) => client.request({ resource: "peer", name: "askMe", args });
  client.handle("*", "double", () => "the wrong handler");
  client.handle("peer", "double", async (n) => 2 * n);
  client.handle("*", "refuse", () => Promise.reject(new Error("not_today")));
  client.handle("peer", "huge", () => "x".repeat(50_000));
  client.handle("peer", "hang", () => new Promise(() => {}));

  assert.deepEqual(await ask("double", 21), [42]);
  assert.deepEqual(await ask("refuse"), [null, "not_today"]);
  assert.deepEqual(await ask("absent"), [null, "callback_not_found"]);
  assert.match((await ask("huge"))[1], /^frame_too_large/);
  assert.deepEqual(await ask("hang"), [null, "callback_timeout"]);
});

test("state bags are mirrored, and may be asked to change", async (t) => {
  const server = await Server.start(t);
  const ada = await join(t, server.url);
  const bob = await join(t, server.url, { name: "Bob" });

  ada.call("peer", "setGlobal", "constructor", 1);
  const [added] = await nextChange(bob, "constructor");
  assert.deepEqual(added, { bag: "global", key: "constructor", value: 1, previous: undefined });
  ada.call("peer", "setGlobal", "constructor", null);
  await nextChange(bob, "constructor");
  assert.equal(bob.getState("global", "constructor"), undefined);

  ada.requestState("player:1", "seatbelt", "maybe");
  assert.deepEqual(await nextEvent(ada, "state:refused"), ["player:1", "seatbelt", "state_request_rejected"]);
  ada.requestState("player:1", "seatbelt", true);
  await nextChange(bob, "seatbelt");
  assert.equal(bob.getState("player:1", "seatbelt"), true);

  ada.close();
  await nextChange(bob, "seatbelt");
  assert.equal(bob.bags.size, 0);
});

test("latent streams arrive whole beside each other and a cancelled one", async (t) => {
  const client = await join(t, (await Server.start(t)).url);
  const seen = [];
  client.onAny((event) => seen.push(event));
  await client.call("peer", "cancel", await client.call("peer", "stream", "cancelled", "x", 4_000_000));

  client.call("peer", "stream", "first", '"é😀\\', 50_000);
  client.call("peer", "stream", "second", "b", 300_000);
  const [[first], [second]] = await Promise.all([nextEvent(client, "first"), nextEvent(client, "second")]);
  assert.ok(first === '"é😀\\'.repeat(50_000) && second === "b".repeat(300_000));
  assert.deepEqual(seen.sort(), ["first", "second"]);
});

for (const [signal, reason] of [["SIGTERM", "server_shutdown"], ["SIGKILL", "connection_closed"]]) {
  test(`a guest comes back as the same player after ${reason}, with no stale state`, async (t) => {
    const server = await Server.start(t);
    const client = await join(t, server.url);
    const { identifier } = client.welcome;
    client.call("peer", "setGlobal", "round", 1);
    await nextChange(client, "round");

    const lost = nextStatus(client, "waiting");
    const back = nextEvent(client, "session:welcome");
    await server.stop(signal);
    assert.equal((await lost).reason, reason);
    await server.run();
    assert.equal((await back)[0].identifier, identifier);
    assert.equal(client.bags.size, 0);
    assert.equal(await client.call("peer", "divide", 4, 2), 2);
  });
}

test("a quiet link lasts, and a stalled link is replaced with a fresh ticket", async (t) => {
  const server = await Server.start(t);
  const proxy = await startProxy(t, server);
  const signed = server.ticket("ada");
  const ticket = t.mock.fn(async () => signed);
  const client = await join(t, proxy.url, { ticket, silenceTimeoutMs: 1000 });

  // This call leaves the link quiet for longer than the timeout.
  const quiet = client.request({ resource: "peer", name: "hang", timeoutMs: 1500 });
  await assert.rejects(quiet, { code: "callback_timeout" });

  proxy.stall();
  await assert.rejects(client.call("peer", "divide", 1, 1), /^ReadyroomError: disconnected: connection_timeout/);
  const [welcome] = await nextEvent(client, "session:welcome");
  assert.equal(welcome.identifier, "ada");
  assert.equal(ticket.mock.callCount(), 2);
  assert.equal(await client.call("peer", "divide", 4, 2), 2);
});

test("a kick, a ban, a bad ticket and a replacement are final", async (t) => {
  const server = await Server.start(t);
  const ticket = server.ticket("ada");
  const client = await join(t, server.url, { ticket });

  server.type(`kick ${client.welcome.playerId} Go away.`);
  assert.equal((await nextStatus(client, "closed")).reason, "Go away.");

  await client.connect();
  const replaced = nextStatus(client, "closed");
  const successor = await join(t, server.url, { ticket });
  assert.match((await replaced).reason, /^replaced/);

  server.type("ban.id ada Cheating.");
  await nextStatus(successor, "closed");
  await assert.rejects(client.connect(), /Cheating/);

  const forged = t.mock.fn(() => "forged");
  await assert.rejects(join(t, server.url, { ticket: forged }), { code: "ticket_invalid" });
  assert.equal(forged.mock.callCount(), 1);
});

test("connect fails if no server is there", async (t) => {
  const server = await Server.start(t);
  await server.stop("SIGTERM");
  await assert.rejects(join(t, server.url), { code: "connection_failed" });
});

test("a client that sends too fast is warned", async (t) => {
  const server = await Server.start(t, "network.eventsPerSecond=1", "network.eventBurst=20");
  const client = await join(t, server.url);
  for (let count = 0; count < 15; count++) client.emit("echo");
  const [warning] = await nextEvent(client, "session:warning");
  assert.equal(warning.code, "rate_limited");
});
