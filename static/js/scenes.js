// The side panel's tabs, and its scene cards: marking the scene that is playing, and "play only these".
import { all, on, one } from "./dom.js";
import { scenesOf, spanAt } from "./time.js";
import { _ } from "./translation.js";

export function showTab(key) {
  if (!one(`#tab-${key}`)) return;
  sessionStorage.setItem(`${location.pathname} tab`, key);
  for (const tab of all("[data-tab]")) {
    tab.ariaPressed = String(tab.dataset.tab === key);
    one(`#tab-${tab.dataset.tab}`).hidden = tab.dataset.tab !== key;
  }
  document.dispatchEvent(new Event("tab"));
}

export function connectScenes(player) {
  let kind = sessionStorage.getItem(`${location.pathname} kind`);
  let cards = [];

  function showKind() {
    const panels = all("[data-kind-of]");
    const shown = panels.find((panel) => panel.dataset.kindOf === kind) ?? panels[0];
    for (const panel of panels) panel.hidden = panel !== shown;
    for (const pill of all("[data-kind]")) pill.ariaPressed = String(pill.dataset.kind === shown.dataset.kindOf);
    const shownCards = shown ? all("[data-scenes]", shown) : [];
    cards = shownCards.map((card) => ({ card, scenes: scenesOf(player.data.tracks, card.dataset.scenes) }));
    markCurrent();
  }

  function markCurrent() {
    for (const entry of cards) {
      const scene = spanAt(entry.scenes, player.time);
      if (scene === entry.current) continue;
      entry.current = scene;
      entry.card.classList.toggle("current", Boolean(scene));
      for (const link of all("[data-time]", entry.card)) {
        link.ariaCurrent = Number(link.dataset.time) === scene?.start ? "true" : null;
      }
    }
  }

  on("click", "[data-tab]", (tab) => {
    showTab(tab.dataset.tab);
    one(".index").scrollIntoView({ block: "nearest" }); // on a phone, the tabs may be at the foot of the window
  });
  on("click", "[data-kind]", (pill) => {
    sessionStorage.setItem(`${location.pathname} kind`, (kind = pill.dataset.kind));
    showKind();
  });
  on("click", "[data-play-only]", (button) => {
    const card = button.closest("[data-scenes]");
    const scenes = button.ariaPressed === "true" ? null : scenesOf(player.data.tracks, card.dataset.scenes);
    player.playOnly(scenes, _("Only “{name}”", { name: one("[data-name]", card).textContent }));
    button.ariaPressed = String(Boolean(scenes));
    player.reveal();
  });
  on("click", "[data-play-all]", () => player.playOnly(null));
  player.addEventListener("only", () => {
    one("[data-play-all]").hidden = !player.only;
    one("[data-play-all] span").textContent = player.onlyName ?? "";
    for (const button of all("[data-play-only]")) button.ariaPressed = "false";
  });
  player.addEventListener("time", markCurrent);
  player.addEventListener("data", showKind);
  showKind();
  showTab(sessionStorage.getItem(`${location.pathname} tab`) ?? "overview");
}
