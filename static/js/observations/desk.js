// The observer's page: the player, the keys, and leaving only once all is saved.
import { connectCaptions } from "../captions.js";
import { on, one } from "../dom.js";
import { connectKeys } from "../keys.js";
import { readData } from "../parts.js";
import { Player } from "../player.js";
import { playPastRemoved } from "../stretch.js";
import { connectViews } from "../views.js";
import { connectAnswers } from "./answers.js";
import { Draft } from "./draft.js";
import { connectMoments } from "./moments.js";
import { connectTags } from "./tags.js";

const STEP_MS = 5000;
const player = new Player(one("video"), readData(document));
const draft = new Draft(JSON.parse(one("#draft-data").textContent));
const note = one("#note textarea");
connectViews(player);
connectCaptions(player);
playPastRemoved(player);
connectMoments(player, draft);
const answers = connectAnswers(draft);

// A key that is held down marks once.
const isHeldTagKey = ({ key, repeat }) => repeat && key.toLowerCase() in draft.tags;
addEventListener("keydown", (event) => isHeldTagKey(event) && event.stopPropagation(), { capture: true });
const step = (ms) => () => player.jump(player.time + ms);
const keys = { " ": () => player.toggle(), arrowleft: step(-STEP_MS), arrowright: step(STEP_MS) };
connectKeys({ ...keys, ...connectTags(player, draft) }, {}, { isHeld: false });

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.defaultPrevented || !event.target.matches("body, video")) return;
  event.preventDefault();
  note.focus();
});
// After a click, Enter starts a note, and does not press the button again.
on("click", "[data-tag], [data-moves], .intervals button, .time", (button, event) => event.detail && button.blur());
on("click", "[data-seeks]", (strip, { clientX }) => {
  const { left, width } = strip.getBoundingClientRect();
  player.jump(Math.round(((clientX - left) / width) * player.duration));
});
player.addEventListener("time", () => {
  one(".labels")?.style.setProperty("--played", `${(100 * player.time) / player.duration}%`);
});

async function leave(event, go) {
  event.preventDefault();
  await answers.save();
  await draft.whenSaved();
  go();
}

on("click", "a[data-leaves]", (link, event) => leave(event, () => location.assign(link.href)));
on("submit", "form[data-leaves]", (form, event) => leave(event, () => form.submit()));
addEventListener("beforeunload", (event) => {
  if (note.value.trim() || draft.isSaving || !answers.areSaved()) event.preventDefault();
});
