// The operator's page: holds a shot, blanks areas, and pauses.
import { all, element, on, one, post } from "../dom.js";
import { _ } from "../translation.js";
import { address, fetchState, followState } from "./state.js";

const SMALLEST = 0.01; // a dragged area's side, as a share of the picture's: less is a click
const [picture, draft, pauseButton] = [".preview img", ".draft", "[data-pause]"].map((selector) => one(selector));
const drawn = new Map(); // what each list was last drawn from, so that focus and announcements are not disturbed
let seen = null;

function place(mark, [left, top, right, bottom]) {
  mark.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return mark;
}

function fill(selector, items, make) {
  if (drawn.get(selector) === JSON.stringify(items)) return;
  drawn.set(selector, JSON.stringify(items));
  one(selector).replaceChildren(...items.map(make));
  one(selector).hidden = !items.length;
}

function blankRow({ id }, index) {
  const name = _("Area {number}", { number: index + 1 });
  const button = element("button", { type: "button", onclick: () => act(`blanks/${id}/remove`) }, _("Show again"));
  button.ariaLabel = `${button.textContent}: ${name}`;
  return element("li", { className: "spread" }, name, button);
}

function airText(state) {
  if (!state) return _("The connection is lost. Trying again…");
  if (state.hasEnded) return _("The broadcast has ended.");
  return state.isPaused ? _("Paused: nothing is shown, heard or recorded.") : _("On the air");
}

function show(state) {
  const isRunning = Boolean(state) && !state.hasEnded;
  fill("[data-air]", [airText(state)], (text) => text);
  one("[data-air]").classList.toggle("on", isRunning && !state.isPaused);
  for (const button of all("button")) {
    button.disabled = !isRunning || state.found[button.dataset.hold] === false;
  }
  if (!isRunning) return;
  seen = state;
  pauseButton.textContent = state.isPaused ? _("Resume the broadcast") : _("Pause the broadcast");
  for (const button of all("[data-hold]")) button.ariaPressed = String(button.dataset.hold === state.hold);
  showPreview(state);
  fill("[data-blanks]", state.blanks, blankRow);
  const notices = [...state.faults.map((text) => [text, "problem"]), ...state.notes.map((text) => [text, ""])];
  fill("[data-notices]", notices, ([text, kind]) => element("p", { className: `notice ${kind}` }, text));
}

function showPreview(state) {
  picture.hidden = !state.hasPreview;
  one("[data-no-preview]").hidden = state.hasPreview || !state.isPaused;
  if (state.hasPreview && picture.complete) picture.src = `${address("wide.jpg")}&at=${Date.now()}`;
  place(one(".shot"), state.shot).hidden = state.isPaused;
  fill("[data-marks]", state.blanks, ({ box }, index) => place(element("b", {}, String(index + 1)), box));
}

async function act(path, body = {}) {
  await post(one("main"), address(path), body);
  show(await fetchState());
}

function shareOfPicture({ clientX, clientY }) {
  const { left, top, width, height } = picture.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
}

function boxBetween(first, second) {
  const [[x0, y0], [x1, y1]] = [first, second].map(shareOfPicture);
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}

picture.addEventListener("pointerdown", (down) => {
  picture.setPointerCapture(down.pointerId);
  picture.onpointermove = (move) => (place(draft, boxBetween(down, move)).hidden = false);
  picture.onpointerup = (up) => {
    const box = boxBetween(down, up);
    if (Math.min(box[2] - box[0], box[3] - box[1]) >= SMALLEST) act("blanks", { box });
  };
  picture.onlostpointercapture = () => {
    picture.onpointermove = picture.onpointerup = null;
    draft.hidden = true;
  };
});

const enteredBox = () => all(".edges input").map((input) => input.value / 100);
on("input", ".edges", () => (place(draft, enteredBox()).hidden = false));
on("submit", ".edges", (form, event) => {
  event.preventDefault();
  draft.hidden = true;
  act("blanks", { box: enteredBox() });
});
on("click", "[data-hold]", (button) => act("hold", { hold: button.dataset.hold }));
on("click", "[data-pause]", () => (seen.isPaused ? act("resume", { pauses: seen.pauses }) : act("pause")));

followState(show);
