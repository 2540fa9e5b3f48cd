// The FD report. It follows document.typ and blocks.typ.
#let playing(line, body) = if line.plays == "" or data.url == none { body } else {
  link(data.url + "/report?" + line.plays + "&" + data.link_clock, body)
}
#let words-of(line, between: linebreak()) = {
  let opening = (
    if line.title != "" { text(weight: "bold", line.title) },
    if line.quotation != "" { data.words.quotation.replace("{words}", line.quotation) },
  ).filter(part => part != none).join(h(0.6em))
  let body = if line.text == "" { none } else if line.time == "" { playing(line, line.text) } else { text(size: 0.92em, fill: soft, line.text) }
  (opening, body).filter(part => part != none).join(between)
  if line.credit != "" { text(size: 7pt, fill: soft)[ · #line.credit] }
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

#let first-page(size) = {
  set text(size: size)
  set par(leading: if is-english { 0.55em } else { 0.65em })
  show heading: it => block(above: 1.3em, below: 0.75em, sticky: true, text(size: size + 2pt, weight: "bold", it.body))
  let first = data.first
  let (structure, students, questions, room, moments) = first.groups
  if first.warnings.len() > 0 { block(stroke: (left: 2pt + faint), inset: (left: 8pt, y: 3pt), small(first.warnings.join(linebreak()))) }
  if has-lines(structure) or first.strips.len() > 0 {
    heading(structure.title)
    structure.sentences.map(words-of).join(if is-english [ ])
    if first.strips.len() > 0 { block(above: 7pt, below: 8pt, lanes(first.strips, first.ticks, height: 9pt)) }
    let parts = structure.timed
    let is-brief = parts.all(part => part.text.len() < 40)
    let columns = if parts.len() > 6 and is-brief { parts.chunks(calc.ceil(parts.len() / 2)) } else { (parts,) }
    grid(columns: (1fr,) * columns.len(), column-gutter: 18pt, ..columns.map(own => timed(own, gap: 6pt, between: h(0.6em))))
  }
  abreast(findings(students), findings(questions))
  if has-lines(room) {
    heading(room.title)
    room.sentences.map(words-of).join(if is-english [ ])
    if room.timed.len() > 0 { timed(room.timed) }
  }
  findings(moments)
  abreast(..((data.words.strengths, first.strengths), (data.words.next_steps, first.next_steps)).map(((title, words)) => {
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

#if data.first.strips.len() > 0 { pagebreak() }
#data.sections.map(draw-section).join()
#if data.sections.len() > 1 { pagebreak(weak: true) }
#block(above: 2.4em, sticky: true, text(size: 16pt, weight: "bold", data.words.appendix))
#data.appendix.map(draw-section).join()
