// An element with data-live is replaced by the server's newer copy until that copy no longer has it.
const EVERY_MS = 1500;

async function refresh(element) {
  const response = await fetch(element.dataset.live);
  if ([401, 404].includes(response.status)) return location.reload();
  if (!response.ok) return;
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  const fresh = template.content.firstElementChild;
  if (fresh.dataset.version !== element.dataset.version) return location.reload();
  if (fresh.outerHTML === element.outerHTML) return document.dispatchEvent(new Event("refreshed"));
  const hadFocus = element.contains(document.activeElement);
  element.replaceWith(fresh);
  if (hadFocus) fresh.querySelector("a, button")?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
}

async function refreshAll() {
  // A failed request is a server that is restarting: the next round asks again.
  if (!document.hidden) await Promise.allSettled([...document.querySelectorAll("[data-live]")].map(refresh));
  setTimeout(refreshAll, EVERY_MS);
}

setTimeout(refreshAll, EVERY_MS);
