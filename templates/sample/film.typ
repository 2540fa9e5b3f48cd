// The sample lecture's film: a page for each scene. From the top: the subtitle, where a player's controls
// do not hide it, the front of the room, and the class.
#let data = json(bytes(sys.inputs.content))
#let (width, height) = (960pt, 540pt)
#let (ink, accent, skin, hair) = ("#1b2330", "#3d3fa8", "#ecc9a4", "#4a3b34").map(rgb)
#let shirts = ("#5b7fb5", "#c98a5a", "#6a9c89", "#9a7fb0", "#b56576").map(rgb)
#let (subtitle-height, floor) = (72pt, 362pt)
#set page(width: width, height: height, margin: 0pt, fill: rgb("#e9e6df"))
#set text(font: "Noto Sans CJK JP", fill: ink, lang: data.language)

#let at(x, y, body) = place(dx: x, dy: y, body)
#let disc(x, y, radius, ..style) = at(x - radius, y - radius, circle(radius: radius, ..style))
#let limb(colour, thickness, ..points) = place(curve(
  stroke: (paint: colour, thickness: thickness, cap: "round", join: "round"),
  curve.move(points.pos().first()),
  ..points.pos().slice(1).map(curve.line),
))
#let panel((x0, y0, x1, y1), ..style, body) = at(
  x0 * width, y0 * height, block(width: (x1 - x0) * width, height: (y1 - y0) * height, ..style, body),
)
// `gaze` moves the eyes, in head radii.
#let head(x, y, radius, gaze) = {
  let (right, down) = gaze.map(share => share * radius)
  disc(x, y, 1.05 * radius, fill: hair)
  disc(x + 0.4 * right, y + 0.25 * radius + 0.4 * down, 0.85 * radius - 0.2 * down, fill: skin)
  for side in (-0.3, 0.3) { disc(x + side * radius + right, y + 0.15 * radius + 0.8 * down, 1.8pt, fill: ink) }
}

#let earth(x, y, lean) = {
  limb(ink, 1.5pt, (x - 34pt * calc.sin(lean), y + 34pt * calc.cos(lean)), (x + 34pt * calc.sin(lean), y - 34pt * calc.cos(lean)))
  disc(x, y, 20pt, fill: rgb("#56b4e9"))
}
#let slide(shown) = panel(data.screen, fill: white, stroke: 3pt + rgb("#3b4252"), {
  at(22pt, 24pt, text(size: 26pt, weight: "bold", fill: accent, shown.title))
  at(22pt, 64pt, text(size: 18pt, shown.point))
  at(70pt, 126pt, ellipse(width: 280pt, height: 76pt, stroke: (paint: gray, dash: "dashed")))
  disc(210pt, 164pt, 28pt, fill: rgb("#f2b134"))
  let lean = if shown.number == 2 { 0deg } else { 23.4deg } // the third slide asks about an Earth with no tilt
  earth(70pt, 164pt, lean)
  if shown.number > 0 { earth(350pt, 164pt, lean) }
})

#let board(written) = panel(data.board, fill: rgb("#2f4f46"), stroke: 4pt + rgb("#a9825a"), grid(
  rows: (1fr,) * data.board_lines, inset: (x: 24pt), align: horizon,
  ..written.map(words => text(size: 23pt, fill: white, words)),
))

#let teacher(action) = {
  let x = (pointing: 528pt, writing: 606pt, moving: 578pt).at(action, default: 552pt)
  let stride = if action == "moving" { 24pt } else { 9pt }
  let left = if action == "pointing" { (x - 68pt, 132pt) } else { (x - 28pt, 214pt) }
  let right = if action == "writing" { (x + 56pt, 134pt) } else { (x + 28pt, 214pt) }
  limb(rgb("#3b4252"), 13pt, (x - stride, 282pt), (x - 5pt, 216pt), (x + 5pt, 216pt), (x + stride, 282pt))
  limb(accent, 11pt, left, (x - 15pt, 160pt), (x + 15pt, 160pt), right)
  limb(accent, 34pt, (x, 168pt), (x, 208pt))
  head(x, 128pt, 20pt, ((pointing: -0.3, writing: 0.4, moving: 0.3).at(action, default: 0), 0))
}

#let student(seat, figure) = {
  let (face, left, right, left-elbow, right-elbow, left-wrist, right-wrist) = figure.points.map(((x, y)) => (x * width, y * height))
  let (x, y) = ((left.at(0) + right.at(0)) / 2, left.at(1))
  let (radius, shirt) = (figure.head_radius * width, shirts.at(calc.rem(seat, shirts.len())))
  at(x - 22pt, y - 5pt, rect(width: 44pt, height: 36pt, radius: (top: 10pt), fill: shirt))
  at(x - 44pt, y + 28pt, rect(width: 88pt, height: 12pt, radius: 3pt, fill: rgb("#a9825a")))
  limb(shirt.darken(15%), 9pt, left-wrist, left-elbow, left)
  limb(shirt.darken(15%), 9pt, right-wrist, right-elbow, right)
  head(..face, radius, (0.6 * (face.at(0) - x) / radius, if figure.posture == "heads_down" { 0.6 } else { 0 }))
}

#for scene in data.scenes {
  page({
    at(0pt, floor, rect(width: width, height: height - floor, fill: rgb("#d3d8e0")))
    slide(scene.slide)
    board(scene.written)
    at(0pt, subtitle-height, teacher(scene.action))
    for (seat, figure) in scene.students.enumerate() { student(seat, figure) }
    place(top + right, dx: -26pt, dy: subtitle-height + 14pt, box(fill: accent, radius: 14pt, inset: (x: 14pt, y: 8pt), text(size: 16pt, weight: "bold", fill: white, data.mark)))
    place(top, block(width: width, height: subtitle-height, fill: ink, inset: (x: 30pt), align(center + horizon, text(size: 23pt, fill: white, scene.subtitle))))
  })
}
