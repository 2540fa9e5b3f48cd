#let report = json(bytes(sys.inputs.report))
#let ink = rgb("#1b2330")
#let soft = rgb("#586273")
#let faint = rgb("#e1e5ea")
#let paper = rgb("#f5f6f8")
#let accent = rgb("#3d3fa8")

#set document(title: report.title)
#set text(font: "Noto Sans CJK JP", size: 9.5pt, fill: ink, lang: "en")
// Japanese and Chinese draw some shared characters differently.
#show regex("\p{Han}+"): set text(lang: report.glyphs)
#set par(leading: 0.7em, spacing: 0.95em)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 20mm, bottom: 22mm),
  footer: context text(size: 8pt, fill: soft)[
    Lectern · for the instructor’s own reflection #h(1fr) #counter(page).display("1 / 1", both: true)
  ],
)
#show heading: it => block(above: 1.7em, below: 0.9em, sticky: true, text(size: 12pt, weight: "bold", it.body))

#let small(body) = text(size: 8pt, fill: soft, body)
#let drawing(svg, ..size) = image(bytes(svg), format: "svg", ..size)
#let chip(label) = box(width: 10pt, height: 6.5pt, place(horizon, block(
  width: 10pt, height: 10pt, radius: 2pt, fill: rgb(label.colour),
  align(center + horizon, text(size: 5.5pt, fill: rgb(label.ink), label.symbol)),
)))
#let legend(labels) = small(labels.map(label => box[#chip(label) #h(1pt) #label.name]).join(h(1em)))
#let at(moment) = if moment.url == none { moment.clock } else { link(moment.url, text(fill: accent, underline(offset: 2pt, moment.clock))) }
#let along(time) = 100% * time / report.duration

#let strip(track) = block(width: 100%, height: 18pt, radius: 3pt, clip: true, fill: paper, {
  for (start, end, key) in track.spans {
    let label = track.labels.at(key)
    let share = along(end - start)
    let mark = if share > 16% [#label.symbol #label.name] else if share > 1.8% { label.symbol }
    place(dx: along(start), block(
      width: share, height: 100%, fill: rgb(label.colour), stroke: if share > 0.6% { (left: 0.8pt + white) },
      align(center + horizon, text(size: if share > 16% { 7.5pt } else { 5.5pt }, fill: rgb(label.ink), mark)),
    ))
  }
})

#let share-of(row) = block(breakable: false)[
  #chip(row.label) #h(2pt) #strong(row.name) #h(1fr) #strong(row.percent)
  #block(above: 6pt, below: 7pt, width: 100%, height: 4pt, radius: 2pt, fill: paper, block(
    width: 100% * row.share, height: 100%, radius: 2pt, fill: rgb(row.label.colour),
  ))
  #text(size: 8.5pt, fill: soft)[
    #row.label.meaning #row.length in #row.scene_count#if row.note_taking != none [, with note-taking for #row.note_taking]. \
    #row.scenes.map(at).join([#h(0.5em) ])#if row.more_scenes > 0 [#h(0.5em) and #row.more_scenes shorter]
  ]
]

#let ruler = block(width: 100%, height: 10pt, for tick in report.ticks {
  if along(tick.time) < 95% {
    place(dx: along(tick.time), box(stroke: (left: 0.5pt + soft), inset: (left: 2.5pt, y: 1.5pt), small(tick.clock)))
  }
})

#text(size: 8.5pt, weight: "bold", fill: accent, tracking: 0.08em)[FACULTY DEVELOPMENT REPORT]
#block(above: 1.2em, below: 1.3em, text(size: if report.title.len() > 70 { 15pt } else { 22pt }, weight: "bold", report.title))
#text(fill: soft, report.details.join("  ·  "))

#if report.findings.len() > 0 [
  = What this lecture was like
  #block(fill: paper, radius: 5pt, inset: 12pt, width: 100%, text(size: 10pt, list(marker: text(fill: accent, sym.bullet), spacing: 0.9em, ..report.findings)))
]

#if report.caveats.len() > 0 {
  block(stroke: (left: 2pt + faint), inset: (left: 8pt, y: 3pt), above: 1.2em, text(size: 8.5pt, fill: soft, report.caveats.join(linebreak())))
}

#if report.tracks.len() > 0 [
  = Timeline
  #grid(
    columns: (54pt, 1fr), row-gutter: 5pt, align: horizon,
    [], ruler,
    ..for track in report.tracks {
      (small(track.name), strip(track))
      if track.has_band {
        (small[Students], block(fill: paper, radius: 3pt, clip: true, drawing(report.band, width: 100%, height: 40pt, fit: "stretch")))
      }
      let labels = (track.labels.values() + if track.has_band { report.postures }).dedup()
      if labels.len() > 1 { ([], pad(bottom: 4pt, legend(labels))) }
    },
  )
]

#if report.moments.len() > 0 [
  = Moments to rewatch
  #table(
    columns: (46pt, 1fr), inset: (x: 0pt, y: 6.5pt), stroke: (_, y) => if y > 0 { (top: 0.5pt + faint) },
    ..report.moments.map(moment => (
      strong(at(moment)),
      [#chip(moment.label) #h(2pt) #strong(moment.title) \ #text(fill: soft, moment.reason)],
    )).flatten(),
  )
]

#if report.situations.len() > 0 [
  = Time in each situation
  #for situation in report.situations {
    let figure = if situation.figure != "" { block(fill: paper, radius: 4pt, inset: 4pt, drawing(situation.figure, width: 100%)) }
    block(breakable: false, spacing: 12pt, grid(columns: (1fr, 170pt), column-gutter: 18pt, align: horizon, share-of(situation), figure))
  }
]

#if report.visibility != none [
  = How much of the class was visible
  #report.visibility
]

#if report.actions.len() > 0 [
  = What you did
  #grid(columns: (1fr, 1fr), gutter: 16pt, ..report.actions.map(share-of))
]

#if report.stance not in (none, "") [
  = Where you stood
  #grid(
    columns: (1fr, 1fr), gutter: 16pt, align: horizon,
    block(fill: paper, radius: 4pt, inset: 6pt, drawing(report.stance, width: 100%)),
    text(fill: soft)[Your time at each place across the picture, from its left edge to its right. The strips above mark the boards (green) and screens (violet).],
  )
]

#if report.boards.len() > 0 [
  = Your boards
  #grid(columns: (1fr, 1fr), gutter: 12pt, ..report.boards.map(board => block(breakable: false)[
    #block(stroke: 0.5pt + faint, radius: 3pt, clip: true, below: 5pt, image(board.picture, width: 100%, height: 110pt, fit: "contain"))
    #small[As it was at #at(board)]
  ]))
]

#if report.slides.len() > 0 [
  = Your slides
  #table(
    columns: (46pt, 1fr, auto), align: (left, left, right), inset: (x: 0pt, y: 5pt), stroke: (_, y) => if y > 0 { (top: 0.5pt + faint) },
    ..report.slides.map(slide => (at(slide), slide.title, text(fill: soft, slide.length))).flatten(),
  )
]

= How to read this report
#text(fill: soft)[
  Lectern names what the camera shows.
  #if report.situations.len() > 0 [
    A posture says nothing of what a student thinks or feels: a lowered head may be reading, writing or resting.
  ]
  The labels are automatic and some will be wrong, so watch a
  moment before you draw a conclusion from it. Nothing here grades a lecture or reports on one student.
]
