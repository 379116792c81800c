// The elements of index.html, and the notice that says what went wrong.

export function element(id: string): HTMLElement;
export function element<T extends HTMLElement>(id: string, kind: new () => T): T;
export function element(id: string, kind: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

const NOTICE_SECONDS = 10;
const notice = element("notice");
let hiding: number | undefined;

/** Shows a line, or with the empty one nothing. It goes by itself, unless there is no game to go back to. */
export function say(text: string, isError = false): void {
  window.clearTimeout(hiding);
  notice.textContent = text;
  notice.hidden = text === "";
  notice.classList.toggle("error", isError);
  if (document.body.dataset.state !== "playing") return;
  hiding = window.setTimeout(() => (notice.hidden = true), NOTICE_SECONDS * 1000);
}

export function complain(what: string, cause: unknown): void {
  say(`${what}: ${cause instanceof Error ? cause.message : String(cause)}`, true);
}
