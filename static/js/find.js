// Searching the lecture's words, and filtering its scenes by several tracks at once.
import { element, one } from "./dom.js";
import { queryFor } from "./links.js";
import { showTab } from "./scenes.js";
import { clock, scenesOf } from "./time.js";
import { _, ngettext } from "./translation.js";

const SHORTEST_MS = 1000; // two tracks that change together overlap by less
const LISTED = 30;
const PATIENCE_MS = 20_000; // after which a search without an answer has failed
const HINT = _("For instance: the class has its heads down while the teacher is writing.");

// The list of hits as HTML, or null if the search failed.
async function fetchHits(address, q) {
  if (!q.trim()) return "";
  try {
    const request = { redirect: "error", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(`${address}?${new URLSearchParams({ q })}`, request);
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

export function connectSearch(player) {
  const [field, failure] = [one("[data-search]"), one("[data-search-failed]")];
  let [latest, shown] = [0, ""];
  async function search() {
    const ticket = ++latest;
    const hits = await fetchHits(field.dataset.search, field.value);
    if (ticket !== latest) return;
    failure.hidden = hits !== null;
    if (hits !== shown) one("[data-hits]").innerHTML = shown = hits ?? "";
  }
  const open = () => {
    showTab("find");
    field.focus();
  };
  field.addEventListener("input", search);
  one("button", failure).addEventListener("click", search);
  player.addEventListener("data", search);
  if ((field.value = new URLSearchParams(location.search).get("q") ?? "")) search().then(open);
  return open;
}

function summarise(scenes) {
  if (!scenes.length) return _("These never hold at once.");
  const length = clock(scenes.reduce((sum, { start, end }) => sum + end - start, 0));
  return ngettext("{count} scene, {length} in all.", "{count} scenes, {length} in all.", scenes.length, { length });
}

export function connectFilter(player) {
  const form = one("[data-filter]");
  let [chosen, scenes] = [[], []];
  function list() {
    chosen = [...new FormData(form)].filter(([, value]) => value);
    scenes = chosen.length ? scenesOf(player.data.tracks, chosen.map((choice) => choice.join(":")).join()) : [];
    scenes = scenes.filter(({ start, end }) => chosen.length < 2 || end - start >= SHORTEST_MS);
    one("[data-found]").textContent = chosen.length ? summarise(scenes) : HINT;
    const links = scenes.slice(0, LISTED).map(({ start }) => {
      const link = element("a", { className: "time", href: queryFor(start, player.data) }, clock(start));
      link.dataset.time = start;
      return link;
    });
    one(".scenes", form).replaceChildren(...links);
    one("button", form).disabled = !scenes.length;
  }
  form.addEventListener("change", list);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    player.playOnly(scenes, _("Only the filtered scenes"));
    player.reveal();
  });
  player.addEventListener("data", () => {
    for (const [track, value] of chosen) if (form.elements[track]) form.elements[track].value = value;
    list();
  });
  list();
}
