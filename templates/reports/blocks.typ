// Draws the blocks of app/reports/blocks.py.
#let drawing(svg, ..size) = image(bytes(svg), format: "svg", ..size)
// A chart's words are set as text, since Typst gives those in an SVG no language, and so Japanese forms.
#let chart(svg) = layout(room => {
  let word = regex(`<text x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)</text>`.text)
  let unit = room.width / float(svg.match(regex(`viewBox="0 0 ([\d.]+)`.text)).captures.first())
  block(drawing(svg.replace(word, ""), width: 100%) + for found in svg.matches(word) {
    let (x, y, words) = found.captures
    let centred = box(width: 80pt, align(center, text(size: 7pt, top-edge: "baseline", fill: soft, words)))
    place(top + left, dx: unit * float(x) - 40pt, dy: unit * float(y), centred)
  })
})
#let symbol-of(label) = text(font: symbol-fonts, size: 5.5pt, weight: "regular", fill: rgb(label.ink), label.symbol)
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
  if it.svg != "" { block(below: 6pt, fill: paper, radius: 4pt, inset: 4pt, chart(it.svg)) }
  if it.picture != "" {
    block(below: 6pt, stroke: 0.5pt + faint, radius: 3pt, clip: true, image("/" + it.picture, width: 100%, height: 110pt, fit: "contain"))
  }
  if it.bar != none {
    block(width: 100%, height: 5pt, radius: 2pt, fill: paper, block(width: 100% * it.bar, height: 100%, radius: 2pt, fill: colour))
  }
  let words = text(weight: if it.is_strong { "bold" } else { "regular" }, it.text)
  if it.plays != none and data.at("url", default: none) != none { words = link(data.url + "?" + it.plays + "&" + data.link_clock, text(fill: accent, words)) }
  if it.link != none { words = link(it.link, text(fill: accent, words)) }
  let lines = (if it.text != "" { words }, if it.note != "" { text(size: 0.9em, fill: soft, it.note) }).filter(line => line != none).join(linebreak())
  if it.label == none { lines } else { grid(columns: (14pt, 1fr), align: top + left, chip(it.label), lines) }
}

#let rows-of(it, padding: 5pt) = {
  let is-dense = it.is_grid and it.widths.len() > 12
  set text(size: if it.is_grid { 7.5pt } else { 9pt })
  let is-long(own) = own.text.len() > 400 or own.text.matches("\n").len() > 5
  let heading-cell(head) = text(size: if is-dense { 6.5pt } else { 7.5pt }, fill: soft, cell(head))
  let is-brief(own) = own.text.len() + own.note.len() < 120 and own.svg == "" and "\n" not in own.text
  let fits-a-page = it.rows.len() <= (if is-dense { 24 } else { 8 }) or it.rows.len() <= (if it.is_grid { 20 } else { 12 }) and it.rows.flatten().all(is-brief)
  block(breakable: not fits-a-page or it.rows.flatten().any(is-long), above: 1em, table(
    columns: it.widths.map(width => width * 1fr),
    inset: (x, _) => (y: if it.is_grid { 4pt } else { padding }, left: 0pt, right: if it.is_grid { 0pt } else { 8pt }),
    align: (x, _) => horizon + if it.is_grid and x > 0 { center } else { left },
    stroke: (_, y) => if y > 0 { (top: 0.5pt + faint) },
    ..if it.head.len() > 0 { (table.header(..it.head.map(heading-cell)),) },
    ..it.rows.map(row => row.enumerate().map(((x, own)) => table.cell(
      breakable: is-long(own),
      fill: if own.shade > 0 { accent.lighten(100% - 7% * own.shade) },
      text(size: if is-dense and x > 0 { 4pt } else { 1em }, cell(own, colour: if row.first().label != none { rgb(row.first().label.colour) } else { accent })),
    ))).flatten(),
  ))
}

#let lanes(strips, ticks, height: 12pt) = grid(
  columns: (auto, 1fr), column-gutter: 8pt, row-gutter: 3pt, align: horizon,
  [], block(width: 100%, height: 9pt, for (share, name) in ticks {
    place(dx: 100% * share, box(stroke: (left: 0.5pt + soft), inset: (left: 2.5pt, y: 1.5pt), text(size: 7pt, fill: soft, name)))
  }),
  ..for strip in strips {
    let marks = strip.marks.map(((share, label)) => place(horizon, dx: 100% * share - 5pt, box(width: 10pt, align(center, symbol-of(label)))))
    (small(strip.name), ribbon(strip.svg, if strip.is_make_up { 2.2 * height } else { height }, ..marks))
    if strip.legend.len() > 0 { ([], pad(top: 1.5pt, bottom: 0.35 * height, legend(strip.legend))) }
  },
)

// A remark in small type stays on one page, unless it is far longer than Lectern's own.
#let paragraph(it, ..options) = block(
  breakable: not it.is_small or it.text.len() > 2000, ..options,
  if it.is_small { text(size: 8.5pt, fill: soft, it.text) } else if it.is_strong { strong(it.text) } else { it.text },
)
#let blocks = (
  lanes: it => block(breakable: false, lanes(it.strips, it.ticks)),
  text: paragraph.with(sticky: true),
  table: rows-of,
  legend: it => block(above: 6pt, below: 14pt, legend(it.labels)),
  gallery: it => block(below: 14pt, grid(columns: (1fr, 1fr), gutter: 14pt, ..it.cells.map(own => block(breakable: false, cell(own))))),
)

#let draw-section(section) = {
  heading(section.title)
  for (index, it) in section.blocks.enumerate() {
    // Text stays with what it introduces; text that ends a section does not cling to the next.
    if it.kind == "text" and section.blocks.slice(index).all(rest => rest.kind == "text") {
      paragraph(it)
    } else { blocks.at(it.kind)(it) }
  }
}
