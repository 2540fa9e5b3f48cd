// Which of the timeline's tracks show: the outline always, the details on request, and empty ones while correcting.
import { all, on, one } from "./dom.js";

const STORED = "detailed tracks";
const BAND_LANES = 1.5; // its height

// Gives the function that shows or hides the details.
export function connectTracks(player, selection) {
  const [workspace, button] = [one(".workspace"), one("[data-details]")];
  const isDetail = (track) => one(`.lane[data-track=${track}]`).matches(".detail");
  let areWanted = "needed" in button.dataset || localStorage.getItem(STORED) === "true";

  function show() {
    const { tracks } = player.data;
    const { track, isHeld } = selection;
    const areShown = areWanted || isHeld;
    for (const part of all("[data-track], [data-name-of]")) {
      const key = part.dataset.track ?? part.dataset.nameOf;
      part.classList.toggle("empty", !tracks[key].length);
      part.classList.toggle("chosen", key === track);
    }
    for (const key of all("[data-key-of]")) key.classList.toggle("chosen", key.dataset.keyOf === track);
    workspace.classList.toggle("detailed", areShown);
    button.ariaExpanded = String(areShown);
    button.disabled = isHeld || !one(".timeline .detail:not(.empty)");
    const shown = isHeld ? ".lane" : areShown ? ".lane:not(.empty)" : ".lane:not(.empty, .detail)";
    workspace.style.setProperty("--lanes", all(shown).length + (areShown && player.data.band ? BAND_LANES : 0));
    workspace.style.setProperty("--key-rows", isHeld ? 1 : all(".key p:not(.detail)").length);
  }

  function toggle() {
    if (selection.isHeld) return;
    areWanted = !areWanted;
    localStorage.setItem(STORED, areWanted);
    const outline = one(".lane:not(.empty, .detail)")?.dataset.track;
    selection.choose(!areWanted && isDetail(selection.track) ? outline : selection.track);
  }

  button.addEventListener("click", toggle);
  on("click", "[data-name-of]", (name) => selection.choose(name.dataset.nameOf));
  selection.addEventListener("change", () => {
    areWanted ||= isDetail(selection.track) && !selection.isHeld && Boolean(one(".lane:not(.empty, .detail)"));
    show();
  });
  return toggle;
}
