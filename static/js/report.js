// The report and the rough timeline: a click on any figure plays the moments behind it.
import { connectCaptions } from "./captions.js";
import { on, one, setText } from "./dom.js";
import { timeIn } from "./links.js";
import { readData } from "./parts.js";
import { Player } from "./player.js";
import { playQuery } from "./playlist.js";
import { connectEditing } from "./report_editing.js";
import { playPastRemoved } from "./stretch.js";
import { clock, indexAfter } from "./time.js";
import { _ } from "./translation.js";
import { connectViews } from "./views.js";

const player = new Player(one("video"), readData(document));
connectViews(player);
connectCaptions(player);
playPastRemoved(player);
if (one("[data-edits]")) connectEditing(player);

// A finding's evidence is several stretches: ?clips=10-25.5,90-120, in seconds.
function play(query) {
  if (!query.has("clips")) return playQuery(player, query);
  const onClock = (t) => timeIn(new URLSearchParams({ t, first: query.get("first") }), "t", player.data);
  const clips = query.get("clips").split(",").map((clip) => clip.split("-").map(onClock));
  player.playOnly(clips.map(([start, end]) => ({ start, end })).filter(({ start, end }) => start < end));
}

on("click", "[data-plays]", (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  play(new URL(link.href).searchParams);
});
on("click", "[data-seeks]", (strip, { clientX }) => {
  const { left, width } = strip.getBoundingClientRect();
  playQuery(player, new URLSearchParams({ t: (((clientX - left) / width) * player.data.duration) / 1000 }));
});
player.video.addEventListener("play", () => one(".beside").classList.add("has-played"));
player.addEventListener("time", () => {
  const { only, time } = player;
  if (!time) return;
  const count = only?.length ?? 0;
  const place = { time: clock(time), number: count && Math.min(indexAfter(only, time) + 1, count), count };
  const status = count > 1 ? _("At {time}, scene {number} of {count}", place) : _("At {time}", place);
  setText(one("[data-playing]"), status);
});

const opening = new URLSearchParams(location.search);
if (opening.has("clips")) play(opening);
