// The client of a Readyroom server, for browsers and Node. Its manual is docs/clients.md. MIT licence.
//
// A Client lasts through many Connections, each of which is one attempt with one socket. All that belongs to a
// session, such as open callbacks and half-received streams, is kept in the Connection and ends with it.
// The library is one file, so that a page can import it with one request and a project can copy it.

/**
 * @typedef {object} Options
 * @property {string} [name] The name that the player asks for.
 * @property {string | TicketSource} [ticket] Says who the player is. Without a ticket they are a guest.
 * @property {number} [connectAttempts] How many attempts `connect` makes before it fails. The default is 5.
 * @property {number} [reconnectAttempts] How many attempts in a row may follow a lost session. The default is
 *   Infinity, and 0 turns reconnecting off.
 * @property {number} [minRetryMs] The longest wait before the first retry. The default is 500.
 * @property {number} [maxRetryMs] The longest wait before any retry. The default is 15,000.
 * @property {number} [silenceTimeoutMs] How long a link may be silent before it counts as dead. The default is 20,000.
 * @property {number} [joinTimeoutMs] How long one attempt may wait for its welcome. The default is 120,000.
 * @property {number} [callTimeoutMs] How long a callback waits for its answer. The default is 10,000.
 * @property {number} [maxFrameBytes] The server's network.maximumFrameBytes. The default is 49,152.
 * @property {new (url: string) => Socket} [WebSocket] The class to use in place of the global WebSocket.
 */

/**
 * Returns a fresh ticket, or nothing for a guest. It is called before each attempt, and the attempt fails if it throws.
 * @callback TicketSource
 * @returns {string | null | undefined | Promise<string | null | undefined>}
 */

/**
 * The part of a WebSocket that the library uses.
 * @typedef {object} Socket
 * @property {(text: string) => void} send
 * @property {() => void} close
 * @property {() => void} [terminate] Drops the connection with no closing handshake.
 * @property {(type: any, listener: (event: any) => void) => void} addEventListener
 */

/**
 * @typedef {object} Welcome
 * @property {number} playerId The player's id, which may differ in each session.
 * @property {string} identifier Who the player is, in every session.
 * @property {string} [ticket] A ticket with which a guest can come back as the same player.
 * @property {string} [name] The player's name at the join, if it is not the name that they asked for.
 */

/** @typedef {{ code: string, message: string, eventsPerSecond?: number }} Warning */

/** @typedef {"connecting" | "connected" | "waiting" | "closed"} Status */

/**
 * @typedef {object} StatusChange
 * @property {Status} status
 * @property {string} [reason] Why the connection ended, if the status is "waiting" or "closed".
 * @property {number} [retryInMs] The time until the next attempt, if the status is "waiting".
 */

/**
 * @typedef {object} BagChange
 * @property {string} bag
 * @property {string} key
 * @property {any} value This is undefined if the key has been deleted.
 * @property {any} previous This is undefined if the key is new.
 */

/**
 * The arguments of the events that have a fixed shape.
 * @typedef {{
 *   "session:welcome": [welcome: Welcome],
 *   "session:warning": [warning: Warning],
 *   "state:refused": [bag: string, key: string, reason: string],
 * }} HostEvents
 */

/** @typedef {[event: string, ...args: any[]]} Frame */

const DEFAULTS = {
  connectAttempts: 5,
  reconnectAttempts: Infinity,
  minRetryMs: 500,
  maxRetryMs: 15_000,
  silenceTimeoutMs: 20_000,
  joinTimeoutMs: 120_000,
  callTimeoutMs: 10_000,
  maxFrameBytes: 49_152,
};

/** The codes of the reasons after which another attempt may succeed. Any other reason is final. */
const TEMPORARY_CODES = new Set([
  "server_shutdown",
  "connection_closed",
  "connection_failed",
  "connection_timeout",
  "hello_timeout",
  "client_not_reading",
  "connection_gate_timeout",
  "connection_gate_failed",
  "connection_gate_unavailable",
  "ticket_unavailable",
]);

const CLOSED_BY_CLIENT = "closed_by_client";

/** A session must last this long to reset the backoff, so that a server that keeps crashing is not hammered. */
const STABLE_SESSION_MS = 10_000;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;
/** A callback's deadline waits this much longer, so that an answer that came while the program was busy is read. */
const CALL_GRACE_MS = 20;
/** A link is checked this many times in each silenceTimeoutMs. */
const CHECKS_PER_TIMEOUT = 4;

/** The host sends at most 4 MiB in a stream, and a resource has at most 16 streams. */
const MAX_STREAM_LENGTH = 4 * 2 ** 20;
const MAX_LENGTH_OF_ALL_STREAMS = 16 * MAX_STREAM_LENGTH;
const MAX_STREAMS = 1024;

/** One UTF-16 code unit takes at most this many bytes of UTF-8. */
const MAX_BYTES_PER_UNIT = 3;

/** The error of a refused connection or a failed callback. Its message is the whole reason. */
export class ReadyroomError extends Error {
  /** @param {string} reason */
  constructor(reason) {
    super(reason);
    this.name = "ReadyroomError";
    /** The reason up to its first colon, such as "ticket_expired" or "callback_timeout". */
    this.code = codeOf(reason);
  }
}

/** @param {string} reason */
function codeOf(reason) {
  return reason.split(":", 1)[0];
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Returns the frame that a text holds, or undefined if it holds none.
 * @param {string} text
 * @returns {Frame | undefined}
 */
function parseFrame(text) {
  try {
    const frame = JSON.parse(text);
    return Array.isArray(frame) && typeof frame[0] === "string" ? /** @type {Frame} */ (frame) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Returns the URL of the WebSocket of a server. A ws: or wss: URL with a path is taken as it is.
 * @param {string | URL} address
 */
function socketUrlOf(address) {
  if (!/^(http|ws)s?:\/\//i.test(String(address))) {
    throw new TypeError("the server's address must be a URL such as http://127.0.0.1:7777");
  }
  const url = new URL(address);
  if (url.protocol.startsWith("http") || url.pathname === "/") {
    url.pathname = url.pathname.replace(/\/?$/, "/play");
  }
  url.hash = "";
  return url.href.replace(/^http/, "ws");
}

/**
 * Throws unless a value can be the length of a timer.
 * @param {string} name
 * @param {unknown} value
 */
function checkDuration(name, value) {
  const isValid = typeof value === "number" && value > 0 && value <= MAX_TIMER_MS;
  if (!isValid) throw new RangeError(`${name} must be a number above 0 and at most ${MAX_TIMER_MS}`);
}

/** @param {unknown} listener */
function checkListener(listener) {
  if (typeof listener !== "function") throw new TypeError("a listener must be a function");
}

/**
 * Checks the options, and fills in their defaults.
 * @param {Options} options
 */
function settingsOf({ name, ticket, WebSocket = globalThis.WebSocket, ...numbers }) {
  if (!WebSocket) {
    throw new TypeError("there is no WebSocket: use Node 22, run Node 20 with --experimental-websocket, " +
      "or pass a class as the option WebSocket");
  }
  if (typeof (name ?? "") !== "string") throw new TypeError("name must be a string");
  if (!["string", "function"].includes(typeof (ticket ?? ""))) {
    throw new TypeError("ticket must be a string or a function");
  }

  const settings = { ...DEFAULTS, name, ticket, WebSocket };
  for (const [option, value] of Object.entries(numbers)) {
    if (!Object.hasOwn(DEFAULTS, option)) throw new TypeError(`there is no option ${option}`);
    if (value === undefined) continue;

    if (option.endsWith("Ms")) checkDuration(option, value);
    if (typeof value !== "number" || !(value >= 0)) throw new RangeError(`${option} must be a number from 0 up`);
    Object.assign(settings, { [option]: value });
  }
  return settings;
}

/**
 * A set of listeners. A listener that throws is reported, and disturbs neither the others nor the connection.
 * @template {any[]} Args
 */
class Listeners {
  /** @type {Set<(...args: Args) => void>} */
  #all = new Set();

  get isEmpty() {
    return this.#all.size === 0;
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @param {(...args: Args) => void} listener
   */
  add(listener) {
    checkListener(listener);
    this.#all.add(listener);
    return () => void this.#all.delete(listener);
  }

  /** @param {Args} args */
  notify(...args) {
    for (const listener of [...this.#all]) {
      try {
        if (this.#all.has(listener)) listener(...args);
      } catch (error) {
        (globalThis.reportError ?? console.error)(error);
      }
    }
  }
}

/** The copy of the state bags that the client may see. It uses Maps, in which no key has a special meaning. */
class BagMirror {
  /** @type {Map<string, Map<string, any>>} */
  bags = new Map();
  /** @type {Listeners<[BagChange]>} */
  changes = new Listeners();

  /**
   * Sets a key, or deletes it if the value is null or undefined.
   * @param {string} bag
   * @param {string} key
   * @param {any} given
   */
  set(bag, key, given) {
    const values = this.bags.get(bag) ?? new Map();
    const previous = values.get(key);
    const value = given ?? undefined;

    if (value === undefined) values.delete(key);
    else values.set(key, value);
    if (values.size === 0) this.bags.delete(bag);
    else this.bags.set(bag, values);

    if (value !== previous) this.changes.notify({ bag, key, value, previous });
  }

  /** @param {string} bag */
  clear(bag) {
    for (const key of this.bags.get(bag)?.keys() ?? []) this.set(bag, key, undefined);
  }

  clearAll() {
    for (const bag of this.bags.keys()) this.clear(bag);
  }
}

/**
 * Joins the pieces of latent streams. The host does not say when it cancels a stream, so the streams that have
 * waited longest for a piece are given up when there is too much to keep.
 */
class LatentStreams {
  /** @type {Map<number, { text: string, isDropped: boolean }>} The stream that grew last comes last. */
  #streams = new Map();
  #totalLength = 0;

  /**
   * Takes in a piece. After the last piece it returns the whole text, which is empty if the stream was given up.
   * @param {number} id
   * @param {string} piece
   * @param {boolean} isLast
   * @returns {string | undefined}
   */
  add(id, piece, isLast) {
    const stream = this.#streams.get(id) ?? { text: "", isDropped: false };
    this.#streams.delete(id);
    if (!stream.isDropped) {
      stream.text += piece;
      this.#totalLength += piece.length;
    }
    if (stream.text.length > MAX_STREAM_LENGTH) this.#drop(stream);

    if (isLast) {
      this.#totalLength -= stream.text.length;
      return stream.text;
    }
    this.#streams.set(id, stream);
    this.#makeRoom();
    return undefined;
  }

  #makeRoom() {
    for (const [id, stream] of this.#streams) {
      const hasTooMany = this.#streams.size > MAX_STREAMS;
      if (!hasTooMany && this.#totalLength <= MAX_LENGTH_OF_ALL_STREAMS) return;
      this.#drop(stream);
      if (hasTooMany) this.#streams.delete(id);
    }
  }

  /** @param {{ text: string, isDropped: boolean }} stream */
  #drop(stream) {
    this.#totalLength -= stream.text.length;
    stream.text = "";
    stream.isDropped = true;
  }
}

/** One attempt to join, and the session that follows if it succeeds. After its end it reports nothing more. */
class Connection {
  #settings;
  #onFrame;
  #onEnd;

  /** @type {Socket | undefined} This is undefined while the ticket is being fetched. */
  #socket;
  #hasSaidHello = false;
  #hasEnded = false;
  #streams = new LatentStreams();

  /** How many checks have passed since the host was last heard. */
  #checksSinceFrame = 0;
  #checkTimer;
  #joinTimer;

  /** @type {Map<number, (succeeded: boolean, results: any[]) => void>} These settle the open callbacks, by id. */
  #calls = new Map();
  #lastCallId = 0;

  /**
   * @param {ReturnType<typeof settingsOf>} settings
   * @param {(frame: Frame) => void} onFrame This gets each frame that the connection does not handle itself.
   * @param {(reason: string) => void} onEnd
   */
  constructor(settings, onFrame, onEnd) {
    this.#settings = settings;
    this.#onFrame = onFrame;
    this.#onEnd = onEnd;
    this.#checkTimer = setInterval(() => this.#checkLink(), settings.silenceTimeoutMs / CHECKS_PER_TIMEOUT);
    this.#joinTimer = setTimeout(() => this.end("connection_timeout: no welcome came"), settings.joinTimeoutMs);
  }

  /**
   * Gets a ticket and then opens the socket, since the host waits only a few seconds for a hello.
   * @param {string} url
   * @param {TicketSource} getTicket
   */
  async open(url, getTicket) {
    /** @type {string | undefined} */
    let ticket;
    try {
      ticket = (await getTicket()) ?? undefined;
    } catch (error) {
      this.end(`ticket_unavailable: ${messageOf(error)}`);
    }
    if (typeof (ticket ?? "") !== "string") this.end("ticket_invalid: the ticket function must return a string");
    if (this.#hasEnded) return;

    try {
      this.#socket = new this.#settings.WebSocket(url);
    } catch (error) {
      // For example, a browser forbids ws: on a page that came over https.
      this.end(`socket_refused: ${messageOf(error)}`);
      return;
    }
    this.#checksSinceFrame = 0;

    // Some WebSockets report a failed connection with an error alone.
    const failure = "connection_failed: the server cannot be reached, or does not allow this origin";
    const onBreak = () => this.end(this.#hasSaidHello ? "connection_closed" : failure);
    this.#socket.addEventListener("error", onBreak);
    this.#socket.addEventListener("close", onBreak);
    this.#socket.addEventListener("open", () => this.#sayHello(ticket));
    this.#socket.addEventListener("message", (message) => this.#receive(message.data));
  }

  /** @param {string | undefined} ticket */
  #sayHello(ticket) {
    this.#hasSaidHello = true;
    this.#checksSinceFrame = 0;
    try {
      this.send(["session:hello", { name: this.#settings.name ?? undefined, ticket }]);
    } catch (error) {
      this.end(messageOf(error));
    }
  }

  /**
   * Pings a silent host, and ends the connection if the silence lasts. It counts checks and never reads a clock.
   * After a sleep, or in a tab whose timers are slowed, the host still gets a ping and two intervals to answer it.
   */
  #checkLink() {
    this.#checksSinceFrame++;
    if (this.#checksSinceFrame >= CHECKS_PER_TIMEOUT) {
      const silentParty = this.#socket ? "the server" : "the ticket function";
      this.end(`connection_timeout: ${silentParty} does not answer`);
    } else if (this.#checksSinceFrame > 1 && this.#hasSaidHello) {
      this.send(["session:ping"]);
    }
  }

  /**
   * Sends a frame, unless the connection has ended. It throws for a frame that cannot be sent, since the host
   * would disconnect the player for it.
   * @param {Frame} frame
   */
  send(frame) {
    const text = JSON.stringify(frame);
    const limit = this.#settings.maxFrameBytes;
    const mayBeTooLarge = text.length * MAX_BYTES_PER_UNIT > limit;
    if (mayBeTooLarge && new TextEncoder().encode(text).length > limit) {
      throw new ReadyroomError(`frame_too_large: ${frame[0]} has more than maxFrameBytes, which is ${limit}`);
    }
    if (!this.#hasEnded) this.#socket?.send(text);
  }

  /**
   * Sends a callback, and returns its results.
   * @param {any[]} request The resource, the name and the arguments.
   * @param {number} timeoutMs
   * @returns {Promise<any[]>}
   */
  call(request, timeoutMs) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastCallId;
      this.send(["callback:request", id, ...request]);

      const expire = () => this.#calls.get(id)?.(false, ["callback_timeout"]);
      let timer = setTimeout(() => (timer = setTimeout(expire, CALL_GRACE_MS)), timeoutMs);
      this.#calls.set(id, (succeeded, results) => {
        clearTimeout(timer);
        this.#calls.delete(id);
        if (succeeded) resolve(results);
        else reject(new ReadyroomError(String(results[0])));
      });
    });
  }

  /** @param {string} text */
  #receive(text) {
    if (this.#hasEnded) return;
    this.#checksSinceFrame = 0;

    const frame = parseFrame(text);
    if (!frame) {
      this.end("malformed_frame: the server does not speak Readyroom's protocol");
      return;
    }
    switch (frame[0]) {
      case "session:pong":
        break;
      case "session:closed":
        this.end(String(frame[1]));
        break;
      case "session:welcome":
        clearTimeout(this.#joinTimer);
        this.#onFrame(frame);
        break;
      case "callback:response":
        this.#calls.get(frame[1])?.(frame[2], frame.slice(3));
        break;
      case "latent:piece":
        this.#receivePiece(frame[1], String(frame[2]), frame[3]);
        break;
      default:
        this.#onFrame(frame);
    }
  }

  /**
   * @param {number} stream
   * @param {string} piece
   * @param {boolean} isLast
   */
  #receivePiece(stream, piece, isLast) {
    const text = this.#streams.add(stream, piece, isLast);
    if (text === undefined) return;

    const message = `the latent stream ${stream} was dropped, because too much was arriving at once`;
    this.#onFrame(parseFrame(text) ?? ["session:warning", { code: "latent_dropped", message }]);
  }

  /**
   * Closes the socket and fails the open callbacks. Only the first call counts.
   * @param {string} reason
   */
  end(reason) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    clearInterval(this.#checkTimer);
    clearTimeout(this.#joinTimer);

    // A closing handshake would never finish on a dead link.
    if (codeOf(reason) === "connection_timeout" && this.#socket?.terminate) this.#socket.terminate();
    else this.#socket?.close();

    for (const settle of this.#calls.values()) settle(false, [`disconnected: ${reason}`]);
    this.#onEnd(reason);
  }
}

/**
 * Calls a function after a delay, or sooner if the browser comes back online or its tab is shown, since the timers of
 * a hidden tab may be a minute late. It returns a function that cancels the wait.
 * @param {number} delayMs
 * @param {() => void} retry
 */
function waitToRetry(delayMs, retry) {
  const timer = setTimeout(retry, delayMs);
  const retryIfShown = () => document.hidden || retry();
  globalThis.addEventListener?.("online", retry);
  globalThis.document?.addEventListener("visibilitychange", retryIfShown);

  return () => {
    clearTimeout(timer);
    globalThis.removeEventListener?.("online", retry);
    globalThis.document?.removeEventListener("visibilitychange", retryIfShown);
  };
}

/** One player's link to a server. Add listeners and handlers, and then call `connect`. They outlast each session. */
export class Client {
  #url;
  #settings;

  /** @type {Status} */
  #status = "closed";
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Welcome | undefined} */
  #welcome;
  #welcomedAt = 0;
  /** @type {string | undefined} */
  #name;
  /** @type {string | undefined} The latest ticket that the host gave this client as a guest. */
  #guestTicket;

  /** @type {Promise<Welcome> | undefined} The result of the latest `connect`. */
  #firstWelcome;
  /** @type {{ resolve: (welcome: Welcome) => void, reject: (error: Error) => void } | undefined} */
  #pendingConnect;
  /** How many more attempts may be made before a welcome. */
  #attemptsLeft = 0;
  /** How many times the wait between attempts has doubled. */
  #backoffSteps = 0;
  #cancelRetry = () => {};

  /** @type {Map<string, Listeners<any[]>>} */
  #events = new Map();
  /** @type {Listeners<Frame>} */
  #anyEvent = new Listeners();
  /** @type {Listeners<[StatusChange]>} */
  #statusChanges = new Listeners();
  /** @type {Map<string, (...args: any[]) => any>} The handlers of callbacks, by "RESOURCE NAME". */
  #handlers = new Map();
  #mirror = new BagMirror();

  /**
   * @param {string | URL} address The server's address, such as "http://127.0.0.1:7777" or "https://example.com/game".
   * @param {Options} [options]
   */
  constructor(address, options = {}) {
    this.#url = socketUrlOf(address);
    this.#settings = settingsOf(options);
  }

  /** @returns {Status} */
  get status() {
    return this.#status;
  }

  /** The welcome of the current session. It is undefined unless the status is "connected". */
  get welcome() {
    return this.#welcome;
  }

  /**
   * The player's name, which may not be the one asked for and may change during a session. A change comes with the
   * event "player:label". It is undefined unless the status is "connected".
   */
  get name() {
    return this.#name;
  }

  /**
   * Joins the server, and stays joined until `close` or a final refusal. The promise has the first welcome, or a
   * ReadyroomError. Until the client is closed, another call returns the same promise.
   * @returns {Promise<Welcome>}
   */
  connect() {
    if (this.#firstWelcome && this.#status !== "closed") return this.#firstWelcome;

    /** @type {Promise<Welcome>} */
    const firstWelcome = new Promise((resolve, reject) => (this.#pendingConnect = { resolve, reject }));
    this.#firstWelcome = firstWelcome;
    this.#attemptsLeft = this.#settings.connectAttempts;
    this.#backoffSteps = 0;
    this.#attempt();
    return firstWelcome;
  }

  /** Leaves the server, or stops trying to reach it. */
  close() {
    if (this.#connection) this.#connection.end(CLOSED_BY_CLIENT);
    else if (this.#status !== "closed") this.#finish(CLOSED_BY_CLIENT);
  }

  /**
   * Listens to an event from the server, and returns a function that stops listening.
   * @template {string} Name
   * @param {Name} event
   * @param {(...args: Name extends keyof HostEvents ? HostEvents[Name] : any[]) => void} listener
   * @returns {() => void}
   */
  on(event, listener) {
    const listeners = this.#events.get(event) ?? new Listeners();
    this.#events.set(event, listeners);
    return listeners.add(/** @type {(...args: any[]) => void} */ (listener));
  }

  /**
   * Listens to every event, and returns a function that stops listening.
   * @param {(event: string, ...args: any[]) => void} listener
   * @returns {() => void}
   */
  onAny(listener) {
    return this.#anyEvent.add(listener);
  }

  /**
   * Listens to changes of `status`, and returns a function that stops listening.
   * @param {(change: StatusChange) => void} listener
   * @returns {() => void}
   */
  onStatus(listener) {
    checkListener(listener);
    // An earlier listener may have changed the status again, and the news must not come out of order.
    return this.#statusChanges.add((change) => change.status === this.#status && listener(change));
  }

  /**
   * Sends an event. Without a session it sends nothing and returns false, since the next session starts afresh.
   * @param {string} event
   * @param {...unknown} args
   */
  emit(event, ...args) {
    if (typeof event !== "string" || event === "") throw new TypeError("an event's name must be a string, not empty");
    if (!this.#welcome) return false;
    this.#connection?.send([event, ...args]);
    return true;
  }

  /**
   * Calls a callback that a resource has registered, and returns its first result.
   * @template [Result=any]
   * @param {string} resource
   * @param {string} name
   * @param {...unknown} args
   * @returns {Promise<Result>}
   */
  async call(resource, name, ...args) {
    const results = await this.request({ resource, name, args });
    return results[0];
  }

  /**
   * Is like `call`, but takes a timeout of its own and returns all the results.
   * @param {{ resource: string, name: string, args?: unknown[], timeoutMs?: number }} callback
   * @returns {Promise<any[]>}
   */
  async request({ resource, name, args = [], timeoutMs = this.#settings.callTimeoutMs }) {
    if (typeof resource !== "string" || typeof name !== "string") {
      throw new TypeError("a callback needs the name of a resource and a name of its own");
    }
    checkDuration("timeoutMs", timeoutMs);
    if (!this.#welcome || !this.#connection) throw new ReadyroomError("not_connected");
    return this.#connection.call([resource, name, ...args], timeoutMs);
  }

  /**
   * Answers a callback from the server, in place of any earlier handler, and returns a function that stops answering.
   * The answer is what the handler returns or resolves to. If it throws, the error's message is the reason.
   * @param {string} resource The resource that asks, or "*" for any.
   * @param {string} name
   * @param {(...args: any[]) => unknown} handler
   * @returns {() => void}
   */
  handle(resource, name, handler) {
    if (typeof handler !== "function") throw new TypeError("handle needs a resource, a name and a function");
    const key = `${resource} ${name}`;
    this.#handlers.set(key, handler);
    return () => {
      if (this.#handlers.get(key) === handler) this.#handlers.delete(key);
    };
  }

  /**
   * The state bags that have values, by name, such as "global" or "player:1". They are emptied when a session ends.
   * @returns {ReadonlyMap<string, ReadonlyMap<string, any>>}
   */
  get bags() {
    return this.#mirror.bags;
  }

  /**
   * Returns the value of a key in a state bag, or undefined.
   * @param {string} bag
   * @param {string} key
   * @returns {any}
   */
  getState(bag, key) {
    return this.bags.get(bag)?.get(key);
  }

  /**
   * Listens to the changes of all state bags, and returns a function that stops listening.
   * @param {(change: BagChange) => void} listener
   * @returns {() => void}
   */
  onState(listener) {
    return this.#mirror.changes.add(listener);
  }

  /**
   * Asks the server to set a key, and returns what `emit` does. A change or the event "state:refused" follows.
   * @param {string} bag
   * @param {string} key
   * @param {unknown} value
   */
  requestState(bag, key, value) {
    return this.emit("state:request", bag, key, value);
  }

  #attempt() {
    this.#cancelRetry();
    this.#attemptsLeft--;
    const connection = new Connection(
      this.#settings,
      (frame) => this.#receive(frame),
      (reason) => this.#afterEnd(reason),
    );
    this.#connection = connection;
    this.#setStatus({ status: "connecting" });
    connection.open(this.#url, () => this.#getTicket());
  }

  async #getTicket() {
    const { ticket } = this.#settings;
    if (typeof ticket === "function") return (await ticket()) || this.#guestTicket;
    return this.#guestTicket ?? ticket;
  }

  /** @param {Frame} frame */
  #receive(frame) {
    const [event, ...args] = frame;
    switch (event) {
      case "session:welcome":
        this.#beginSession(args[0]);
        break;
      case "callback:request":
        this.#answer(args[0], args[1], args[2], args.slice(3));
        break;
      case "state:set":
        this.#mirror.set(args[0], args[1], args[2]);
        break;
      case "state:clear":
        this.#mirror.clear(args[0]);
        break;
      case "player:label":
        this.#followRename(args[0]);
        this.#deliver(event, args);
        break;
      default:
        this.#deliver(event, args);
    }
  }

  /** @param {{ playerId?: number, name?: unknown } | undefined} label */
  #followRename(label) {
    const isOwn = this.#welcome && label?.playerId === this.#welcome.playerId;
    if (isOwn && typeof label.name === "string") this.#name = label.name;
  }

  /**
   * @param {string} event
   * @param {any[]} args
   */
  #deliver(event, args) {
    const listeners = this.#events.get(event);
    const isUnheardWarning = event === "session:warning" && (!listeners || listeners.isEmpty);
    if (isUnheardWarning) console.warn(`readyroom: ${args[0]?.message}`);

    listeners?.notify(...args);
    this.#anyEvent.notify(event, ...args);
  }

  /** @param {Welcome} welcome */
  #beginSession(welcome) {
    this.#welcome = welcome;
    this.#welcomedAt = Date.now();
    this.#name = welcome.name ?? this.#settings.name;
    this.#attemptsLeft = this.#settings.reconnectAttempts;
    if (welcome.identifier.startsWith("guest:")) this.#guestTicket = welcome.ticket;
    this.#pendingConnect?.resolve(welcome);
    this.#pendingConnect = undefined;

    this.#setStatus({ status: "connected" });
    const isStillCurrent = this.#welcome === welcome; // A listener may have closed the client.
    if (isStillCurrent) this.#deliver("session:welcome", [welcome]);
  }

  /**
   * Answers a callback on the connection that asked, because a later session uses the same ids for other callbacks.
   * @param {number} id
   * @param {string} resource
   * @param {string} name
   * @param {any[]} args
   */
  async #answer(id, resource, name, args) {
    const connection = this.#connection;
    const handler = this.#handlers.get(`${resource} ${name}`) ?? this.#handlers.get(`* ${name}`);
    try {
      if (!handler) throw new ReadyroomError("callback_not_found");
      connection?.send(["callback:response", id, true, await handler(...args)]);
    } catch (error) {
      const maxReasonLength = 256;
      connection?.send(["callback:response", id, false, messageOf(error).slice(0, maxReasonLength).toWellFormed()]);
    }
  }

  /**
   * Decides whether to try again, once a connection has ended.
   * @param {string} reason
   */
  #afterEnd(reason) {
    const wasStable = this.#welcome && Date.now() - this.#welcomedAt >= STABLE_SESSION_MS;
    if (wasStable) this.#backoffSteps = 0;
    this.#connection = undefined;
    this.#welcome = undefined;
    this.#name = undefined;

    // A player who lost their seat with their link waits for another. A newcomer is told at once.
    const lacksSeat = reason === "server_full" || codeOf(reason) === "too_many_guests";
    const awaitsSeat = lacksSeat && !this.#pendingConnect;
    const isTemporary = awaitsSeat || TEMPORARY_CODES.has(codeOf(reason));
    if (isTemporary && this.#attemptsLeft > 0) this.#retryLater(reason);
    else this.#finish(reason);
  }

  /**
   * Waits for between a half and the whole of the backoff, so that a server's players do not all return at once.
   * @param {string} reason
   */
  #retryLater(reason) {
    const { minRetryMs, maxRetryMs } = this.#settings;
    const backoffMs = Math.min(minRetryMs * 2 ** this.#backoffSteps, maxRetryMs);
    const retryInMs = Math.round((backoffMs * (1 + Math.random())) / 2);
    this.#backoffSteps++;
    this.#cancelRetry = waitToRetry(retryInMs, () => this.#attempt());
    this.#setStatus({ status: "waiting", reason, retryInMs });
  }

  /** @param {string} reason */
  #finish(reason) {
    this.#cancelRetry();
    this.#pendingConnect?.reject(new ReadyroomError(reason));
    this.#pendingConnect = undefined;
    this.#setStatus({ status: "closed", reason });
  }

  /**
   * Listeners may call `close` or `connect`, so the caller must have finished its own changes.
   * @param {StatusChange} change
   */
  #setStatus(change) {
    this.#status = change.status;
    if (change.status !== "connected") this.#mirror.clearAll();
    this.#statusChanges.notify(change);
  }
}
