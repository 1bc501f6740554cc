/** The error of a refused connection or a failed callback. Its message is the whole reason. */
export class ReadyroomError extends Error {
    /** @param {string} reason */
    constructor(reason: string);
    /** The reason up to its first colon, such as "ticket_expired" or "callback_timeout". */
    code: string;
}
/** One player's link to a server. Add listeners and handlers, and then call `connect`. They outlast each session. */
export class Client {
    /**
     * @param {string | URL} address The server's address, such as "http://127.0.0.1:7777" or "https://example.com/game".
     * @param {Options} [options]
     */
    constructor(address: string | URL, options?: Options);
    /** @returns {Status} */
    get status(): Status;
    /** The welcome of the current session. It is undefined unless the status is "connected". */
    get welcome(): Welcome | undefined;
    /**
     * The player's name, which may not be the one asked for and may change during a session. A change comes with the
     * event "player:label". It is undefined unless the status is "connected".
     */
    get name(): string | undefined;
    /**
     * Joins the server, and stays joined until `close` or a final refusal. The promise has the first welcome, or a
     * ReadyroomError. Until the client is closed, another call returns the same promise.
     * @returns {Promise<Welcome>}
     */
    connect(): Promise<Welcome>;
    /** Leaves the server, or stops trying to reach it. */
    close(): void;
    /**
     * Listens to an event from the server, and returns a function that stops listening.
     * @template {string} Name
     * @param {Name} event
     * @param {(...args: Name extends keyof HostEvents ? HostEvents[Name] : any[]) => void} listener
     * @returns {() => void}
     */
    on<Name extends string>(event: Name, listener: (...args: Name extends keyof HostEvents ? HostEvents[Name] : any[]) => void): () => void;
    /**
     * Listens to every event, and returns a function that stops listening.
     * @param {(event: string, ...args: any[]) => void} listener
     * @returns {() => void}
     */
    onAny(listener: (event: string, ...args: any[]) => void): () => void;
    /**
     * Listens to changes of `status`, and returns a function that stops listening.
     * @param {(change: StatusChange) => void} listener
     * @returns {() => void}
     */
    onStatus(listener: (change: StatusChange) => void): () => void;
    /**
     * Sends an event. Without a session it sends nothing and returns false, since the next session starts afresh.
     * @param {string} event
     * @param {...unknown} args
     */
    emit(event: string, ...args: unknown[]): boolean;
    /**
     * Calls a callback that a resource has registered, and returns its first result.
     * @template [Result=any]
     * @param {string} resource
     * @param {string} name
     * @param {...unknown} args
     * @returns {Promise<Result>}
     */
    call<Result = any>(resource: string, name: string, ...args: unknown[]): Promise<Result>;
    /**
     * Is like `call`, but takes a timeout of its own and returns all the results.
     * @param {{ resource: string, name: string, args?: unknown[], timeoutMs?: number }} callback
     * @returns {Promise<any[]>}
     */
    request({ resource, name, args, timeoutMs }: {
        resource: string;
        name: string;
        args?: unknown[];
        timeoutMs?: number;
    }): Promise<any[]>;
    /**
     * Answers a callback from the server, in place of any earlier handler, and returns a function that stops answering.
     * The answer is what the handler returns or resolves to. If it throws, the error's message is the reason.
     * @param {string} resource The resource that asks, or "*" for any.
     * @param {string} name
     * @param {(...args: any[]) => unknown} handler
     * @returns {() => void}
     */
    handle(resource: string, name: string, handler: (...args: any[]) => unknown): () => void;
    /**
     * The state bags that have values, by name, such as "global" or "player:1". They are emptied when a session ends.
     * @returns {ReadonlyMap<string, ReadonlyMap<string, any>>}
     */
    get bags(): ReadonlyMap<string, ReadonlyMap<string, any>>;
    /**
     * Returns the value of a key in a state bag, or undefined.
     * @param {string} bag
     * @param {string} key
     * @returns {any}
     */
    getState(bag: string, key: string): any;
    /**
     * Listens to the changes of all state bags, and returns a function that stops listening.
     * @param {(change: BagChange) => void} listener
     * @returns {() => void}
     */
    onState(listener: (change: BagChange) => void): () => void;
    /**
     * Asks the server to set a key, and returns what `emit` does. A change or the event "state:refused" follows.
     * @param {string} bag
     * @param {string} key
     * @param {unknown} value
     */
    requestState(bag: string, key: string, value: unknown): boolean;
    #private;
}
export type Options = {
    /**
     * The name that the player asks for.
     */
    name?: string | undefined;
    /**
     * Says who the player is. Without a ticket they are a guest.
     */
    ticket?: string | TicketSource | undefined;
    /**
     * How many attempts `connect` makes before it fails. The default is 5.
     */
    connectAttempts?: number | undefined;
    /**
     * How many attempts in a row may follow a lost session. The default is
     * Infinity, and 0 turns reconnecting off.
     */
    reconnectAttempts?: number | undefined;
    /**
     * The longest wait before the first retry. The default is 500.
     */
    minRetryMs?: number | undefined;
    /**
     * The longest wait before any retry. The default is 15,000.
     */
    maxRetryMs?: number | undefined;
    /**
     * How long a link may be silent before it counts as dead. The default is 20,000.
     */
    silenceTimeoutMs?: number | undefined;
    /**
     * How long one attempt may wait for its welcome. The default is 120,000.
     */
    joinTimeoutMs?: number | undefined;
    /**
     * How long a callback waits for its answer. The default is 10,000.
     */
    callTimeoutMs?: number | undefined;
    /**
     * The server's network.maximumFrameBytes. The default is 49,152.
     */
    maxFrameBytes?: number | undefined;
    /**
     * The class to use in place of the global WebSocket.
     */
    WebSocket?: (new (url: string) => Socket) | undefined;
};
/**
 * Returns a fresh ticket, or nothing for a guest. It is called before each attempt, and the attempt fails if it throws.
 */
export type TicketSource = () => string | null | undefined | Promise<string | null | undefined>;
/**
 * The part of a WebSocket that the library uses.
 */
export type Socket = {
    send: (text: string) => void;
    close: () => void;
    /**
     * Drops the connection with no closing handshake.
     */
    terminate?: (() => void) | undefined;
    addEventListener: (type: any, listener: (event: any) => void) => void;
};
export type Welcome = {
    /**
     * The player's id, which may differ in each session.
     */
    playerId: number;
    /**
     * Who the player is, in every session.
     */
    identifier: string;
    /**
     * A ticket with which a guest can come back as the same player.
     */
    ticket?: string | undefined;
    /**
     * The player's name at the join, if it is not the name that they asked for.
     */
    name?: string | undefined;
};
export type Warning = {
    code: string;
    message: string;
    eventsPerSecond?: number;
};
export type Status = "connecting" | "connected" | "waiting" | "closed";
export type StatusChange = {
    status: Status;
    /**
     * Why the connection ended, if the status is "waiting" or "closed".
     */
    reason?: string | undefined;
    /**
     * The time until the next attempt, if the status is "waiting".
     */
    retryInMs?: number | undefined;
};
export type BagChange = {
    bag: string;
    key: string;
    /**
     * This is undefined if the key has been deleted.
     */
    value: any;
    /**
     * This is undefined if the key is new.
     */
    previous: any;
};
/**
 * The arguments of the events that have a fixed shape.
 */
export type HostEvents = {
    "session:welcome": [welcome: Welcome];
    "session:warning": [warning: Warning];
    "state:refused": [bag: string, key: string, reason: string];
};
export type Frame = [event: string, ...args: any[]];
