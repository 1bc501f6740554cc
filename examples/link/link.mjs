// A game's end of the link, over HTTP. Nothing here is particular to one game.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {{x: number, y: number, z: number}} Vector
 * @typedef {{type: string, [field: string]: unknown}} Report
 * @typedef {{type: string, id?: number, player: string, players: string[], position?: Vector,
 *   author?: string, text?: string, reason?: string, message?: string}} Order Each type has some of these fields.
 * @typedef {{ack: number, first: number, messages: Order[], error?: string, message?: string}} Answer
 * @typedef {object} Game
 * @property {object} hello The fields of the hello.
 * @property {() => void} onSession Reports everyone who is on, and holds them.
 * @property {(order: Order) => void} onOrder Carries an order out.
 * @property {() => void} onAbandoned Releases everyone, since the host has been away for too long.
 */

const WAIT_SECONDS = 25;
const TIMEOUT_MS = 35_000;
const RETRY_MS = 500;
const ABANDON_MS = 10 * 60_000;
const MAX_UNACKNOWLEDGED = 5000;

export class Link {
  /** While this is true, the game must hold nobody. */
  isAbandoned = false;
  /** `unacknowledged` has the reports from the number `first` on, and `ack` is the number of the last order. */
  #session = { id: "", first: 1, ack: 0, unacknowledged: /** @type {Report[]} */ ([]) };
  #requests = 0;
  #lastAnswer = Date.now();
  #lastProblem = "";

  /**
   * @param {string} url The address of the host's /game.
   * @param {string} token
   * @param {Game} game
   */
  constructor(url, token, game) {
    this.url = url;
    this.token = token;
    this.game = game;
  }

  startSession() {
    this.#session = { id: randomUUID(), first: 1, ack: 0, unacknowledged: [] };
    this.report({ type: "hello", ...this.game.hello });
    this.game.onSession();
  }

  /** @param {Report} report It goes out with the others of this turn. */
  report(report) {
    this.#session.unacknowledged.push(structuredClone(report));
    this.#requestSoon();
  }

  /** Each request is a poll too. The host answers the earlier poll, so only the latest request has a successor. */
  async #requestSoon() {
    const number = ++this.#requests;
    await sleep(0);
    while (number === this.#requests) {
      try {
        await this.#request();
      } catch (problem) {
        this.#noteFailure(String(problem));
        await sleep(RETRY_MS);
      }
    }
  }

  async #request() {
    if (this.#session.unacknowledged.length > MAX_UNACKNOWLEDGED) {
      return this.startSession();
    }
    const session = this.#session;
    const { id, ack, first, unacknowledged: messages } = session;
    const wait = first === 1 ? 0 : WAIT_SECONDS; // The hello is to be acknowledged at once.
    const response = await fetch(this.url, {
      method: "POST",
      headers: { Authorization: `Bearer ${this.token}` },
      body: JSON.stringify({ version: 1, session: id, ack, first, messages, wait }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body = await response.text();
    if (session !== this.#session) {
      return;
    }
    if (response.ok) {
      return this.#take(JSON.parse(body));
    }

    const isOfTheLink = response.headers.get("Content-Type") === "application/json";
    if (isOfTheLink && ["unknown_session", "invalid_batch", "too_large"].includes(JSON.parse(body).error)) {
      await sleep(RETRY_MS);
      if (session === this.#session) {
        this.startSession();
      }
    }
    throw new Error(`${response.status} ${body.trim()}`);
  }

  /** @param {Answer} answer It may be late, and may repeat orders. */
  #take(answer) {
    const session = this.#session;
    this.#lastAnswer = Date.now();
    this.#lastProblem = "";
    if (answer.ack >= session.first) {
      session.unacknowledged.splice(0, answer.ack - session.first + 1);
      session.first = answer.ack + 1;
    }
    if (this.isAbandoned) {
      this.isAbandoned = false;
      return this.startSession(); // This holds everyone again.
    }

    for (const [index, order] of answer.messages.entries()) {
      if (answer.first + index !== session.ack + 1) {
        continue;
      }
      session.ack += 1;
      if (order.type === "invalid") {
        console.error(`the host could not use a report: ${order.message}`);
      } else {
        this.game.onOrder(order);
      }
    }
  }

  /** @param {string} problem */
  #noteFailure(problem) {
    if (problem !== this.#lastProblem) {
      this.#lastProblem = problem;
      console.error(`the link is down: ${problem}`);
    }
    if (!this.isAbandoned && Date.now() - this.#lastAnswer > ABANDON_MS) {
      this.isAbandoned = true;
      this.game.onAbandoned();
    }
  }
}
