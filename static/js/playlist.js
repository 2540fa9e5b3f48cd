// Plays what an address asks for: ?t=90 is a moment, &until=120 an end, and &only=link:summary the scenes of a label.
import { intersect, scenesOf } from "./time.js";

export function playQuery(player, query, name) {
  const { tracks, duration } = player.data;
  const [start, until, only] = [1000 * query.get("t") || 0, 1000 * query.get("until"), query.get("only")];
  if (!until && !only) {
    player.playOnly(null);
    player.seek(start);
    return player.play();
  }
  const stretch = [{ start, end: until || duration }];
  player.playOnly(only ? intersect(scenesOf(tracks, only), stretch) : stretch, name);
}
