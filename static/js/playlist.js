// Plays what an address asks for: a moment, a stretch, or with &only=link:summary the scenes of a label.
import { timeIn } from "./links.js";
import { intersect, scenesOf } from "./time.js";

export function playQuery(player, query, name) {
  const { tracks, duration } = player.data;
  const start = timeIn(query, "t", player.data) ?? 0;
  const until = timeIn(query, "until", player.data);
  const only = query.get("only");
  if (!until && !only) {
    player.playOnly(null);
    player.seek(start);
    return player.play();
  }
  const stretch = [{ start, end: until || duration }];
  player.playOnly(only ? intersect(scenesOf(tracks, only), stretch) : stretch, name);
}
