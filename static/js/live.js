// An element with data-live is replaced by the server's newer copy until that copy no longer has it.
// A new data-version means that the rest of the page is out of date too.
import { all, one } from "./dom.js";
import { reloadWhenIdle } from "./reloading.js";
import { _ } from "./translation.js";

const EVERY_MS = 1500;

async function refresh(element) {
  const response = await fetch(element.dataset.live);
  if (response.status === 401) return reloadWhenIdle(_("You have been signed out."));
  if (response.status === 404) return takeAway(element);
  if (!response.ok) return;
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  const fresh = template.content.firstElementChild;
  if (fresh.outerHTML !== element.outerHTML) replace(element, fresh);
  document.dispatchEvent(new Event("refreshed"));
}

// A lecture that is deleted or no longer shared leaves the screen at once. Nothing could be saved to it anyway.
function takeAway(element) {
  const standsForPage = "version" in element.dataset;
  if (standsForPage) location.reload();
  else element.remove();
}

export function replace(element, fresh) {
  const hadFocus = element.contains(document.activeElement);
  element.replaceWith(fresh);
  if (hadFocus) one("a, button", fresh)?.focus({ preventScroll: true });
  const reason = fresh.dataset.change ?? _("A new analysis is ready.");
  if (fresh.dataset.version !== element.dataset.version) reloadWhenIdle(reason);
}

async function refreshAll() {
  // A failed request is a server that is restarting: the next round asks again.
  if (!document.hidden) await Promise.allSettled(all("[data-live]").map(refresh));
  setTimeout(refreshAll, EVERY_MS);
}

setTimeout(refreshAll, EVERY_MS);
