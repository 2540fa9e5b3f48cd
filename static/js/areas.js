// Drawing seats, boards, screens and excluded areas over a recording's picture.
import { all, element, on, one, post } from "./dom.js";
import { _ } from "./translation.js";

const NAMES = { excluded: _("Excluded"), seats: _("Seat"), boards: _("Board"), screens: _("Screen") };
const SMALLEST = 0.02; // an area's side, as a share of the picture's
const KEY_STEP = 0.005; // likewise
const NEW_BOX = [0.43, 0.38, 0.57, 0.62]; // in the middle of the picture
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const { found, drawn, seen } = JSON.parse(one("#areas").textContent);
const [form, canvas, video] = ["main form", ".canvas", "video"].map((selector) => one(selector));
const boxes = new Map();
const drawnAt = new Map(); // in milliseconds, for the areas that were changed while the video showed
const touched = new Set(Object.keys(NAMES).filter((kind) => drawn[kind]));
let chosen = null;
let showsCover = true;

const boxesOf = (kind) => all(`.area.${kind}`).map((area) => boxes.get(area));
const exclusions = () => ({
  excluded: boxesOf("excluded"),
  excluded_at_ms: all(".area.excluded").map((area) => drawnAt.get(area) ?? null),
});
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function place(area, box) {
  boxes.set(area, box);
  area.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((share) => `${100 * share}%`).join(" ");
}

function add(kind, box) {
  const [name, resizeHandle] = [element("span", {}, NAMES[kind]), element("i")];
  const properties = { type: "button", className: `area ${kind}`, ariaLabel: NAMES[kind] };
  const area = element("button", properties, name, resizeHandle);
  area.dataset.kind = kind;
  canvas.append(area);
  place(area, box);
  return area;
}

function choose(area, isChanged = false) {
  chosen = area?.isConnected ? area : null;
  if (isChanged) touched.add(area.dataset.kind);
  if (isChanged && !showsCover) drawnAt.set(area, Math.round(1000 * video.currentTime));
  for (const other of all(".area")) other.ariaPressed = String(other === chosen);
  one("[data-removes]").disabled = !chosen;
  one("[data-excludes]").disabled = !chosen || chosen.dataset.kind === "excluded";
  one("[data-erases]").hidden = boxesOf("excluded").every((box) => drawn.excluded.includes(box));
  chosen?.focus({ preventScroll: true });
}

function moved([x0, y0, x1, y1], dx, dy) {
  const [right, down] = [clamp(dx, -x0, 1 - x1), clamp(dy, -y0, 1 - y1)];
  return [x0 + right, y0 + down, x1 + right, y1 + down];
}

function resized([x0, y0, x1, y1], dx, dy) {
  const [wider, taller] = [clamp(dx, x0 + SMALLEST - x1, 1 - x1), clamp(dy, y0 + SMALLEST - y1, 1 - y1)];
  return [x0, y0, x1 + wider, y1 + taller];
}

function shift(area, box, dx, dy, resizes) {
  const shifted = resizes ? resized(box, dx, dy) : moved(box, dx, dy);
  place(area, shifted.map((share) => clamp(share, 0, 1)));
  choose(area, true);
}

function remove(area) {
  area.remove();
  choose(area, true);
}

on("pointerdown", ".area", (area, down) => {
  const box = boxes.get(area);
  choose(area);
  area.setPointerCapture(down.pointerId);
  area.onpointermove = ({ clientX, clientY }) => {
    const dx = (clientX - down.clientX) / canvas.clientWidth;
    const dy = (clientY - down.clientY) / canvas.clientHeight;
    shift(area, box, dx, dy, down.target.matches("i"));
  };
  area.onlostpointercapture = () => (area.onpointermove = null);
});
on("focusin", ".area", (area) => area === chosen || choose(area));
on("keydown", ".area", (area, event) => {
  if (["Delete", "Backspace"].includes(event.key)) return remove(area);
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  shift(area, boxes.get(area), ...ARROWS[event.key].map((step) => step * KEY_STEP), event.shiftKey);
});
on("click", "[data-adds]", (button) => choose(add(button.dataset.adds, NEW_BOX), true));
on("click", "[data-removes]", () => remove(chosen));
on("click", "[data-excludes]", () => {
  const box = [...boxes.get(chosen)];
  chosen.remove();
  choose(add("excluded", box), true);
});
on("click", "[data-resets]", () => save(exclusions()));
on("input", "[type=range]", ({ value }) => {
  if (!video.duration) return;
  video.currentTime = value * video.duration;
  showsCover = false;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save({ ...Object.fromEntries([...touched].map((kind) => [kind, boxesOf(kind)])), ...exclusions() });
});

async function save(areas) {
  if (await post(form, location.pathname, { ...areas, seen })) location.assign(form.dataset.back);
}

for (const kind of ["screens", "boards", "seats", "excluded"]) {
  for (const box of drawn[kind] ?? found[kind]) add(kind, box);
}
