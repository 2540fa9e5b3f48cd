// The report and the rough timeline: a click on any figure plays the moments behind it.
import { connectCaptions } from "./captions.js";
import { on, one } from "./dom.js";
import { readData } from "./parts.js";
import { Player } from "./player.js";
import { playQuery } from "./playlist.js";
import { clock, indexAfter } from "./time.js";
import { connectViews } from "./views.js";

const player = new Player(one("video"), readData(document));
connectViews(player);
connectCaptions(player);

on("click", "[data-plays]", (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  playQuery(player, new URL(link.href).searchParams);
});
on("click", "[data-seeks]", (strip, { clientX }) => {
  const { left, width } = strip.getBoundingClientRect();
  playQuery(player, new URLSearchParams({ t: (((clientX - left) / width) * player.data.duration) / 1000 }));
});
player.video.addEventListener("play", () => one(".beside").classList.add("has-played"));
player.addEventListener("time", () => {
  const { only, time } = player;
  if (!time) return;
  let place = "";
  if (only?.length > 1) place = `, scene ${Math.min(indexAfter(only, time) + 1, only.length)} of ${only.length}`;
  one("[data-playing]").textContent = `At ${clock(time)}${place}`;
});
