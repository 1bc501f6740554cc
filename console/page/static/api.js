// The operator's session, and the routes that need it.

import { notify } from "./dom.js";

const SESSION = "readyroom.session";

export const isSignedIn = () => localStorage.getItem(SESSION) !== null;

export async function call(route, body) {
  const response = await fetch(route, {
    method: body === undefined ? "GET" : "POST",
    body: typeof body === "object" ? JSON.stringify(body) : body,
    headers: { Authorization: `Bearer ${localStorage.getItem(SESSION) ?? ""}` },
    signal: AbortSignal.timeout(body === undefined ? 10000 : 600000),
  });
  if ([401, 429].includes(response.status) && route !== "page/login") localStorage.removeItem(SESSION);
  if (!response.ok) throw new Error((await response.text()).trim());
  return JSON.parse((await response.text()) || "null");
}

export async function signIn(code) {
  try {
    localStorage.setItem(SESSION, (await call("page/login", { code })).session);
  } catch {
    notify("That link has been used, or is over a minute old. Type login again.", true);
  }
}

export async function signOut() {
  await call("page/logout", "").catch(() => {});
  localStorage.removeItem(SESSION);
}

/** Runs a console line, and gives { lines, error }. */
export const execute = (line, files) => call("exec", { line, files }).catch((fault) => ({ lines: [], error: `error: ${fault.message}` }));

function report(text, bad) {
  notify(text, bad);
  dispatchEvent(new Event("changed"));
}

/** Runs a console line for a button. */
export async function act(line, files) {
  const reply = await execute(line, files);
  report(reply.error ?? reply.lines[0] ?? "Done.", Boolean(reply.error));
}

/** Sends a controller command for a button. */
export async function command(body) {
  const reply = await call("control", body).catch((fault) => ({ error: { detail: fault.message } }));
  report(reply.ok ? "Done." : reply.error.detail, !reply.ok);
}
