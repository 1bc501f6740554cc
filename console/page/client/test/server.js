// What the tests need to run a real server, and to stand between it and a client.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Resolves with the arguments of the first call of a listener that passes a test. */
export function next(listen, test = () => true) {
  return new Promise((resolve) => {
    const stop = listen((...args) => {
      if (!test(...args)) return;
      stop();
      resolve(args);
    });
  });
}

export const nextEvent = (client, event) => next((listener) => client.on(event, listener));

export async function nextStatus(client, status) {
  const [change] = await next((listener) => client.onStatus(listener), (change) => change.status === status);
  return change;
}

/** A process of the readyroom command, which must be on the PATH, with the resources beside this file. */
export class Server {
  port = 0;
  #dir = mkdtempSync(join(tmpdir(), "readyroom-"));
  #process;
  #exited;

  /** Starts a server that lasts until the end of a test. */
  static async start(t, ...settings) {
    const server = new Server();
    cpSync(new URL("resources", import.meta.url), join(server.#dir, "resources"), { recursive: true });
    t.after(async () => {
      await server.stop("SIGKILL");
      rmSync(server.#dir, { recursive: true });
    });
    await server.run(...settings);
    return server;
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Starts the process, on the same port as before if it has run already. */
  async run(...settings) {
    const flags = ["--listen", `127.0.0.1:${this.port}`, ...settings.flatMap((setting) => ["--set", setting])];
    this.#process = spawn("readyroom", ["run", this.#dir, ...flags], { stdio: ["pipe", "ignore", "pipe"] });
    this.#exited = once(this.#process, "exit");

    const log = [];
    this.port = await new Promise((resolve, reject) => {
      this.#exited.then(() => reject(new Error(`the server ended:\n${log.join("\n")}`)), reject);
      createInterface(this.#process.stderr).on("line", (line) => {
        log.push(line);
        const address = /listening on.*127\.0\.0\.1:(\d+)/.exec(line);
        if (address) resolve(Number(address[1]));
      });
    });
  }

  async stop(signal) {
    this.#process.kill(signal);
    await this.#exited;
  }

  type(line) {
    this.#process.stdin.write(`${line}\n`);
  }

  /** Signs a ticket for an identifier, which a name may follow. */
  ticket(...claims) {
    return execFileSync("readyroom", ["ticket", "--dir", this.#dir, ...claims], { encoding: "utf8" }).trim();
  }
}

/** Starts a TCP proxy on loopback. Its `stall` silences the connections that it has, and closes none of them. */
export async function startProxy(t, server) {
  const sockets = [];
  const proxy = createServer((near) => {
    const far = connect(server.port, "127.0.0.1");
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) {
      socket.on("error", () => {});
      sockets.push(socket);
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    proxy.close();
    sockets.forEach((socket) => socket.destroy());
  });
  return {
    url: `http://127.0.0.1:${proxy.address().port}`,
    stall: () => sockets.forEach((socket) => socket.unpipe().pause()),
  };
}
