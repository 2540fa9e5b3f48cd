#let report = json(bytes(sys.inputs.report))
#let ink = rgb("#1b2330")
#let soft = rgb("#586273")
#let faint = rgb("#e1e5ea")
#let paper = rgb("#f5f6f8")
#let accent = rgb("#3d3fa8")

#set document(title: report.title)
#set text(font: "Noto Sans CJK JP", size: 9pt, fill: ink, lang: "en")
// Japanese and Chinese draw some shared characters differently.
#show regex("\p{Han}+"): set text(lang: report.glyphs)
#set par(leading: 0.62em, spacing: 0.95em)
#set list(marker: text(fill: accent, sym.bullet), spacing: 0.8em)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 17mm, bottom: 20mm),
  footer: context text(size: 7.5pt, fill: soft)[
    Lectern · for the instructor’s own reflection #h(1fr) #counter(page).display("1 / 1", both: true)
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
  if it.plays != none and report.url != none { words = link(report.url + "?" + it.plays + "&" + report.link_clock, text(fill: accent, words)) }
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

#let blocks = (
  text: it => block(sticky: true, if it.is_small { text(size: 8.5pt, fill: soft, it.text) } else { it.text }),
  table: rows-of,
  legend: it => block(above: 6pt, below: 14pt, legend(it.labels)),
  gallery: it => grid(columns: (1fr, 1fr), gutter: 14pt, ..it.cells.map(own => block(breakable: false, cell(own)))),
)

#text(size: 8pt, weight: "bold", fill: accent, tracking: 0.08em)[FACULTY DEVELOPMENT REPORT]
#block(above: 1.1em, below: 1.2em, text(size: if report.title.len() > 50 { 13pt } else { 20pt }, weight: "bold", report.title))
#text(fill: soft, report.details.join("  ·  "))

#if report.findings.len() > 0 [
  = What this lecture was like
  #block(fill: paper, radius: 5pt, inset: 10pt, width: 100%, list(..report.findings))
]
#if report.warnings.len() > 0 { block(stroke: (left: 2pt + faint), inset: (left: 8pt, y: 3pt), small(report.warnings.join(linebreak()))) }

#if report.strips.len() > 0 [
  = Timeline
  #grid(
    columns: (48pt, 1fr), row-gutter: 3.5pt, align: horizon,
    [], block(width: 100%, height: 9pt, for (share, name) in report.ticks {
      place(dx: 100% * share, box(stroke: (left: 0.5pt + soft), inset: (left: 2.5pt, y: 1.5pt), text(size: 7pt, fill: soft, name)))
    }),
    ..for strip in report.strips {
      let marks = strip.marks.map(((share, label)) => place(horizon, dx: 100% * share - 5pt, box(width: 10pt, align(center, symbol-of(label)))))
      (small(strip.name), ribbon(strip.svg, if report.strips.len() > 4 { 11pt } else { 16pt }, ..marks), [], pad(top: 1.5pt, bottom: 3pt, legend(strip.legend)))
    },
  )
]

#if report.moments.rows.len() > 0 [
  = Moments to rewatch
  #rows-of(report.moments, padding: 4pt)
]

#if report.reflections.len() > 0 [
  = Questions for reflection
  #enum(spacing: 0.8em, ..report.reflections)
]

#if report.sections.len() > 1 { pagebreak() }
#for section in report.sections {
  heading(section.title)
  for (index, it) in section.blocks.enumerate() {
    // Text stays with what it introduces; text that ends a section does not cling to the next.
    if it.kind == "text" and section.blocks.slice(index).all(rest => rest.kind == "text") {
      block(if it.is_small { text(size: 8.5pt, fill: soft, it.text) } else { it.text })
    } else { blocks.at(it.kind)(it) }
  }
}
