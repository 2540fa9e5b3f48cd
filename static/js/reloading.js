// Reloads the page, but never over work in hand. Until that is done, a notice says why the page is out of date.
import { all, element, isSaving, one, setText } from "./dom.js";
import { _ } from "./translation.js";

const RETRY_MS = 500;
// A script marks any other work that a reload would lose with data-unsaved.
const IN_USE = "dialog[open], .menu[open], .editor:not([hidden]), [data-unsaved]";
const TEXT_FIELDS = "textarea, input:not([type=hidden], [type=file], [type=checkbox], [type=radio], [type=range])";
const PUT_AWAY = "dialog:not([open]), form[hidden]";

let isPointerDown = false;
let notice = null;
let isWaiting = false;

for (const type of ["pointerdown", "pointerup", "pointercancel", "pointermove"]) {
  addEventListener(type, (event) => (isPointerDown = event.buttons > 0), { capture: true, passive: true });
}

const hasTypedText = (field) => field.value !== field.defaultValue && !field.closest(PUT_AWAY);

// Whether replacing what is inside `root` would lose something that the person has begun.
export const hasWorkInHand = (root) => Boolean(one(IN_USE, root)) || all(TEXT_FIELDS, root).some(hasTypedText);

const isBusy = () => isPointerDown || isSaving() || hasWorkInHand(document);

export function reloadWhenIdle(reason) {
  if (isBusy()) showNotice(reason);
  if (isWaiting) return;
  isWaiting = true;
  const attempt = () => (isBusy() ? setTimeout(attempt, RETRY_MS) : location.reload());
  attempt();
}

function showNotice(reason) {
  if (!notice) {
    const button = element("button", { onclick: () => location.reload() }, _("Reload now"));
    notice = element("p", { className: "notice spread outdated", role: "status" }, element("span"), button);
    document.head.append(element("link", { rel: "stylesheet", href: "/static/css/reloading.css" }));
    document.body.append(notice);
  }
  setText(notice.firstChild, _("{reason} This page reloads once you are done.", { reason }));
}
