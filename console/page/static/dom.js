// Building the page. Strings become text nodes and nothing is ever parsed as
// HTML, so what players type stays text.

export const byId = (id) => document.getElementById(id);

/** Makes an element from "tag.class.class", its properties and its children. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const { css = {}, ...rest } = properties ?? {};
  element.className = classes.join(" ");
  Object.assign(element.style, css);
  element.given = rest;
  element.append(...nodes(children));
  return Object.assign(element, rest);
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(child)));
}

/** Makes an element's children look like new ones, and keeps focus, selection and typing. */
export function render(parent, ...children) {
  const wanted = nodes(children);
  const old = new Map([...parent.childNodes].map((node, place) => [node.key ?? place, node]));
  wanted.forEach((next, place) => {
    const kept = old.get(next.key ?? place);
    const node = kept?.nodeName === next.nodeName ? update(kept, next) : next;
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(node, next) {
  if (node instanceof Text) {
    if (node.data !== next.data) node.data = next.data;
    return node;
  }
  if (Object.keys(node.given).join() !== Object.keys(next.given).join()) return next;
  node.className = next.className;
  node.style.cssText = next.style.cssText;
  if (node.matches(":is(input, select):focus")) return node;
  render(node, [...next.childNodes]);
  return Object.assign(node, next.given);
}

/** Adds lines to a scrolling box, which follows them unless the reader has scrolled up. */
export function appendLines(box, lines, limit = 1000) {
  const following = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
  box.append(...lines);
  while (box.childElementCount > limit) box.firstChild.remove();
  if (following) box.scrollTop = box.scrollHeight;
}

export const button = (label, onclick, kind = "quiet") => h(`button.${kind}`, { onclick, type: "button" }, label);
export const pill = (tone, label) => h(`span.pill.${tone}`, null, label);

export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7200000 ? `${Math.floor(ms / 60000)} min` : `${(ms / 3600000).toFixed(1)} h`;
}

let noticeTimer;

export function notify(text, bad = false) {
  Object.assign(byId("notice"), { textContent: text, className: bad ? "bad" : "", hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), bad ? 10000 : 4000);
}
