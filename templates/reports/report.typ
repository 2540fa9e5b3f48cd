// The FD report. It follows document.typ and blocks.typ.
#let playing(line, body) = if line.plays == "" or data.url == none { body } else {
  link(data.url + "/report?" + line.plays + "&" + data.link_clock, body)
}
#let words-of(line, between: linebreak()) = {
  let opening = (
    if line.title != "" { text(weight: "bold", line.title) },
    if line.quotation != "" { data.words.quotation.replace("{words}", line.quotation) },
  ).filter(part => part != none).join(h(0.6em, weak: true))
  let body = if line.text == "" { none } else if line.time == "" { playing(line, line.text) } else { text(size: 0.92em, fill: soft, line.text) }
  (opening, body).filter(part => part != none).join(between)
  if line.credit != "" { text(size: 7pt, fill: soft)[ · #line.credit] }
  if line.caveat != "" { linebreak() + text(size: 7.5pt, fill: accent, line.caveat) }
}
#let has-lines(group) = group.sentences.len() + group.timed.len() > 0

// `air` stretches the space between things, from 1 on the fullest page.
#let first-page(size, air) = {
  let first = data.first
  let (structure, students, questions, room, moments) = first.groups
  let timed(lines, gap: 8pt, ..options) = grid(
    columns: (auto, 1fr), column-gutter: 8pt, row-gutter: air * gap,
    ..lines.map(line => (playing(line, text(fill: accent, line.time)), words-of(line, ..options))).flatten(),
  )
  let findings(group) = if has-lines(group) {
    heading(group.title)
    for line in group.sentences { block(below: air * 7pt, words-of(line)) }
    if group.timed.len() > 0 { block(above: air * 7pt, timed(group.timed)) }
  }
  let abreast(..parts) = {
    let filled = parts.pos().filter(part => part != none)
    if filled.len() > 0 {
      block(above: air * 1.5em, grid(columns: (1fr,) * filled.len(), column-gutter: 22pt, ..filled))
    }
  }
  set text(size: size)
  set par(leading: (if is-english { 0.55em } else { 0.65em }) * calc.sqrt(air))
  show heading: it => block(
    above: air * 1.25 * size + 3pt, below: air * 0.8 * size, sticky: true, text(size: size + 2pt, weight: "bold", it.body),
  )

  if first.warnings.len() > 0 {
    block(stroke: (left: 2pt + faint), inset: (left: 8pt, y: 3pt), small(first.warnings.join(linebreak())))
  }
  if has-lines(structure) or first.strips.len() > 0 {
    heading(structure.title)
    structure.sentences.map(words-of).join(if is-english [ ])
    if first.strips.len() > 0 {
      block(above: air * 7pt, below: air * 7pt, lanes(first.strips, first.ticks, height: air * 9pt))
    }
    let parts = structure.timed
    let is-brief = parts.all(part => part.text.len() < 48)
    let columns = if parts.len() > 6 and is-brief { parts.chunks(calc.ceil(parts.len() / 2)) } else { (parts,) }
    let drawn = columns.map(own => timed(own, gap: 6pt, between: h(0.6em, weak: true)))
    grid(columns: (1fr,) * columns.len(), column-gutter: 22pt, ..drawn)
  }
  abreast(findings(students), findings(questions))
  if has-lines(room) {
    heading(room.title)
    room.sentences.map(words-of).join(linebreak())
    if room.timed.len() > 0 { timed(room.timed) }
  }
  findings(moments)
  abreast(..((data.words.strengths, first.strengths), (data.words.next_steps, first.next_steps)).map(((title, words)) => {
    if words != "" { heading(title) + words }
  }))
}
// In the roomiest setting in which it fits. What the instructor adds beyond that runs on to a second page.
#context {
  let room = page.height - bottom-margin - here().position().y - 12pt
  let fits(setting) = measure(first-page(..setting), width: page.width - 2 * side-margin).height <= room.to-absolute()
  let setting = ((10pt, 1.6), (9.5pt, 1.35), (9.5pt, 1.15), (9pt, 1), (8.5pt, 1)).find(fits)
  first-page(..if setting == none { (8pt, 1) } else { setting })
}

#if data.first.strips.len() > 0 { pagebreak() }
#data.sections.map(draw-section).join()
#if data.sections.len() > 1 { pagebreak(weak: true) }
#block(above: 2.4em, sticky: true, text(size: 16pt, weight: "bold", data.words.appendix))
#data.appendix.map(draw-section).join()
