#let report = json(bytes(sys.inputs.report))
#let ink = rgb("#1b2330")
#let soft = rgb("#586273")
#let faint = rgb("#e1e5ea")
#let paper = rgb("#f5f6f8")
#let accent = rgb("#3d3fa8")
#let (side-margin, bottom-margin) = (19mm, 18mm)

#set document(title: report.title)
#set text(font: "Noto Sans CJK JP", size: 9pt, fill: ink, lang: "en")
// Japanese and Chinese draw some shared characters differently.
#show regex("\p{Han}+"): set text(lang: report.glyphs)
#set par(leading: 0.62em, spacing: 0.95em)
#set list(marker: text(fill: accent, sym.bullet), spacing: 0.8em)
#set page(
  paper: "a4",
  margin: (x: side-margin, top: 15mm, bottom: bottom-margin),
  footer: context text(size: 7.5pt, fill: soft)[
    Lectern · automatic findings, which describe and do not grade #h(1fr) #counter(page).display("1 / 1", both: true)
  ],
)
#show heading: it => block(above: 1.6em, below: 0.8em, sticky: true, text(size: 11.5pt, weight: "bold", it.body))

#let small(body) = text(size: 8pt, fill: soft, body)
#let drawing(svg, ..size) = image(bytes(svg), format: "svg", ..size)
#let symbol-of(label) = text(size: 5.5pt, weight: "regular", fill: rgb(label.ink), label.symbol)
#let chip(label) = box(width: 9pt, height: 6.3pt, place(horizon, block(
  width: 9pt, height: 9pt, radius: 2pt, fill: rgb(label.colour), align(center + horizon, symbol-of(label)),
)))
#let legend(labels) = text(size: 7pt, fill: soft, labels.map(label => box[#chip(label)#h(2pt)#label.name]).join([#h(0.6em) ]))
#let ribbon(svg, height, ..over) = block(width: 100%, height: height, radius: 2pt, clip: true, fill: paper, {
  drawing(svg, width: 100%, height: 100%, fit: "stretch")
  over.pos().join()
})

#let cell(it, colour: accent) = {
  if it.strip != "" { block(below: 4pt, ribbon(it.strip, 8pt)) }
  if it.svg != "" { block(below: 6pt, fill: paper, radius: 4pt, inset: 4pt, drawing(it.svg, width: 100%)) }
  if it.picture != "" {
    block(below: 6pt, stroke: 0.5pt + faint, radius: 3pt, clip: true, image("/" + it.picture, width: 100%, height: 110pt, fit: "contain"))
  }
  if it.bar != none {
    block(width: 100%, height: 5pt, radius: 2pt, fill: paper, block(width: 100% * it.bar, height: 100%, radius: 2pt, fill: colour))
  }
  let words = text(weight: if it.is_strong { "bold" } else { "regular" }, it.text)
  if it.plays != none and report.url != none { words = link(report.url + "?" + it.plays + "&" + report.first.link_clock, text(fill: accent, words)) }
  if it.link != none { words = link(it.link, text(fill: accent, words)) }
  let lines = (if it.text != "" { words }, if it.note != "" { small(it.note) }).filter(line => line != none).join(linebreak())
  if it.label == none { lines } else { grid(columns: (14pt, 1fr), align: top + left, chip(it.label), lines) }
}

#let rows-of(it, padding: 5pt) = {
  let is-dense = it.is_grid and it.widths.len() > 12
  set text(size: if it.is_grid { 7.5pt } else { 9pt })
  let is-long(own) = own.text.len() > 400 or own.text.matches("\n").len() > 5
  block(breakable: it.rows.len() > 8 and not is-dense or it.rows.flatten().any(is-long), above: 1em, table(
    columns: it.widths.map(width => width * 1fr),
    inset: (x, _) => (y: if it.is_grid { 4pt } else { padding }, left: 0pt, right: if it.is_grid { 0pt } else { 8pt }),
    align: (x, _) => horizon + if it.is_grid and x > 0 { center } else { left },
    stroke: (_, y) => if y > 0 { (top: 0.5pt + faint) },
    table.header(..it.head.map(head => text(size: if is-dense { 6.5pt } else { 7.5pt }, fill: soft, cell(head)))),
    ..it.rows.map(row => row.enumerate().map(((x, own)) => table.cell(
      breakable: is-long(own),
      fill: if own.shade > 0 { accent.lighten(100% - 7% * own.shade) },
      text(size: if is-dense and x > 0 { 4pt } else { 1em }, cell(own, colour: if row.first().label != none { rgb(row.first().label.colour) } else { accent })),
    ))).flatten(),
  ))
}

#let lanes(strips, height: 11pt) = grid(
  columns: (46pt, 1fr), row-gutter: 2.5pt, align: horizon,
  [], block(width: 100%, height: 9pt, for (share, name) in report.first.ticks {
    place(dx: 100% * share, box(stroke: (left: 0.5pt + soft), inset: (left: 2.5pt, y: 1.5pt), text(size: 7pt, fill: soft, name)))
  }),
  ..for strip in strips {
    let marks = strip.marks.map(((share, label)) => place(horizon, dx: 100% * share - 5pt, box(width: 10pt, align(center, symbol-of(label)))))
    (small(strip.name), ribbon(strip.svg, height, ..marks))
    if strip.legend.len() > 0 { ([], pad(top: 1pt, bottom: 2pt, legend(strip.legend))) }
  },
)

#let playing(line, body) = if line.plays == "" or report.url == none { body } else {
  link(report.url + "/report?" + line.plays + "&" + report.first.link_clock, body)
}
#let words-of(line, between: linebreak()) = {
  let opening = (
    if line.title != "" { text(weight: "bold", line.title) },
    if line.quotation != "" { "“" + line.quotation + "”" },
  ).filter(part => part != none).join(h(0.6em))
  let body = if line.text == "" { none } else if line.time == "" { playing(line, line.text) } else { text(size: 0.92em, fill: soft, line.text) }
  (opening, body).filter(part => part != none).join(between)
  if line.credit != "" { text(size: 7pt, fill: soft)[ (#lower(line.credit))] }
  if line.caveat != "" { linebreak() + text(size: 7.5pt, fill: accent, line.caveat) }
}
#let timed(lines, gap: 8pt, ..options) = grid(
  columns: (auto, 1fr), column-gutter: 8pt, row-gutter: gap,
  ..lines.map(line => (playing(line, text(fill: accent, line.time)), words-of(line, ..options))).flatten(),
)
#let has-lines(group) = group.sentences.len() + group.timed.len() > 0
#let findings(group) = if has-lines(group) {
  heading(group.title)
  for line in group.sentences { block(below: 7pt, words-of(line)) }
  if group.timed.len() > 0 { block(above: 7pt, timed(group.timed)) }
}
#let abreast(..parts) = {
  let filled = parts.pos().filter(part => part != none)
  if filled.len() > 0 { block(above: 1.5em, grid(columns: (1fr,) * filled.len(), column-gutter: 18pt, ..filled)) }
}

#let blocks = (
  lanes: it => block(breakable: false, lanes(it.strips)),
  text: it => block(sticky: true, if it.is_small { text(size: 8.5pt, fill: soft, it.text) } else { it.text }),
  table: rows-of,
  legend: it => block(above: 6pt, below: 14pt, legend(it.labels)),
  gallery: it => grid(columns: (1fr, 1fr), gutter: 14pt, ..it.cells.map(own => block(breakable: false, cell(own)))),
)

#text(size: 7.5pt, weight: "bold", fill: accent, tracking: 0.08em)[FACULTY DEVELOPMENT REPORT]
#h(1fr) #small(report.details.join("  ·  "))
#block(above: 1.1em, below: 1.2em, text(size: if report.title.len() > 50 { 12pt } else { 18pt }, weight: "bold", report.title))

#let first-page(size) = {
  set text(size: size)
  set par(leading: 0.55em)
  show heading: it => block(above: 1.3em, below: 0.75em, sticky: true, text(size: size + 2pt, weight: "bold", it.body))
  let first = report.first
  let (structure, students, questions, room, moments) = first.groups
  if first.warnings.len() > 0 { block(stroke: (left: 2pt + faint), inset: (left: 8pt, y: 3pt), small(first.warnings.join(linebreak()))) }
  if has-lines(structure) or first.strips.len() > 0 {
    heading(structure.title)
    structure.sentences.map(words-of).join([ ])
    if first.strips.len() > 0 { block(above: 7pt, below: 8pt, lanes(first.strips, height: 9pt)) }
    let parts = structure.timed
    let is-brief = parts.all(part => part.text.len() < 40)
    let columns = if parts.len() > 6 and is-brief { parts.chunks(calc.ceil(parts.len() / 2)) } else { (parts,) }
    grid(columns: (1fr,) * columns.len(), column-gutter: 18pt, ..columns.map(own => timed(own, gap: 6pt, between: h(0.6em))))
  }
  abreast(findings(students), findings(questions))
  if has-lines(room) {
    heading(room.title)
    room.sentences.map(words-of).join([ ])
    if room.timed.len() > 0 { timed(room.timed) }
  }
  findings(moments)
  abreast(..(("Strengths", first.strengths), ("Next steps", first.next_steps)).map(((title, words)) => {
    if words != "" { heading(title) + words }
  }))
}
// In the largest type in which it fits. What the instructor adds beyond that runs on to a second page.
#context {
  let room = page.height - bottom-margin - here().position().y - 12pt
  let fits(size) = measure(first-page(size), width: page.width - 2 * side-margin).height <= room.to-absolute()
  let size = (9.5pt, 9pt, 8.5pt).find(fits)
  first-page(if size == none { 8pt } else { size })
}

#let draw-section(section) = {
  heading(section.title)
  for (index, it) in section.blocks.enumerate() {
    // Text stays with what it introduces; text that ends a section does not cling to the next.
    if it.kind == "text" and section.blocks.slice(index).all(rest => rest.kind == "text") {
      block(if it.is_small { text(size: 8.5pt, fill: soft, it.text) } else { it.text })
    } else { blocks.at(it.kind)(it) }
  }
}

#if report.first.strips.len() > 0 { pagebreak() }
#report.sections.map(draw-section).join()
#if report.sections.len() > 1 { pagebreak(weak: true) }
#block(above: 2.4em, sticky: true, text(size: 16pt, weight: "bold")[Appendix])
#report.appendix.map(draw-section).join()
