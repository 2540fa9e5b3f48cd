// Searching the lecture's words, and filtering its scenes by several tracks at once.
import { element, one } from "./dom.js";
import { queryFor } from "./links.js";
import { showTab } from "./scenes.js";
import { clock, scenesOf } from "./time.js";

const SHORTEST_MS = 1000; // two tracks that change together overlap by less
const LISTED = 30;
const HINT = "For instance: the class has its heads down while the teacher is writing.";

export function connectSearch() {
  const field = one("[data-search]");
  let latest = 0;
  async function search() {
    const ticket = ++latest;
    const response = await fetch(`${field.dataset.search}?${new URLSearchParams({ q: field.value })}`);
    const hits = response.ok ? await response.text() : "";
    if (ticket === latest) one("[data-hits]").innerHTML = hits;
  }
  const open = () => {
    showTab("find");
    field.focus();
  };
  field.addEventListener("input", search);
  if ((field.value = new URLSearchParams(location.search).get("q") ?? "")) search().then(open);
  return open;
}

function summarise(scenes) {
  if (!scenes.length) return "These never hold at once.";
  const total = clock(scenes.reduce((sum, { start, end }) => sum + end - start, 0));
  return `${scenes.length} ${scenes.length > 1 ? "scenes" : "scene"}, ${total} in all.`;
}

export function connectFilter(player) {
  const form = one("[data-filter]");
  let [chosen, scenes] = [[], []];
  function list() {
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
  form.addEventListener("change", () => {
    chosen = [...new FormData(form)].filter(([, value]) => value);
    list();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    player.playOnly(scenes, "the filtered scenes");
    player.reveal();
  });
  player.addEventListener("data", () => {
    for (const [track, value] of chosen) if (form.elements[track]) form.elements[track].value = value;
    list();
  });
  list();
}
