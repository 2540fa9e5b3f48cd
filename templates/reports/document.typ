// What every PDF begins with: its content, page, lettering and title. See app/reports/documents.py.
#let data = json(bytes(sys.inputs.content))
#let ink = rgb("#1b2330")
#let soft = rgb("#586273")
#let faint = rgb("#e1e5ea")
#let paper = rgb("#f5f6f8")
#let accent = rgb("#3d3fa8")
#let (side-margin, bottom-margin) = (19mm, 18mm)

// Each letter comes from the first font that has it. The CJK font holds Japanese, Chinese and Korean forms.
#let symbol-fonts = ("Noto Sans", "Noto Sans CJK JP", "DejaVu Sans Mono", "New Computer Modern Math")
#let fonts = (
  // Chinese has quotation marks of full width.
  if data.language == "zh" { (name: "Noto Sans", covers: regex("[^“”]")) } else { "Noto Sans" },
  (name: "Noto Sans CJK JP", covers: regex("[^\p{Emoji_Presentation}]")),
  "Noto Sans Arabic", "Heebo", "Noto Sans Devanagari", "Noto Sans Thai",
  "Hind Siliguri", "Noto Sans Tamil", "Noto Sans Telugu", "Noto Sans Khmer",
  "OpenMoji", ..symbol-fonts.slice(2),
)
#let is-english = data.language == "en"

#set document(title: data.title, keywords: "Any emoji are OpenMoji’s, under CC BY-SA 4.0")
#set text(font: fonts, size: 9pt, fill: ink, lang: data.language, top-edge: 0.73em)
// The runs are those of app/reports/lettering.py.
#let han-run = "[\u{3001}-\u{3007}\u{3041}-\u{30ff}\u{3400}-\u{9fff}\u{f900}-\u{faff}！，？\u{20000}-\u{3ffff}]+"
// Scripts without spaces break by themselves, and Arabic letters would no longer join.
#let long-word = `[^\s\x{2e80}-\x{ffef}\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Emoji_Presentation}\p{Arabic}]{22,}`.text
#let special = regex("(" + han-run + ")|" + long-word)
// A long word starts a new line, and breaks only if it fills that. A box cannot run on to another page.
#let wrapping(word) = {
  let letters = word.text.clusters()
  if letters.len() == 1 { return word } // under a heap of accents
  let breakable = letters.map(text).join(h(0.01pt)) // a zero-width space would get into the PDF's searchable text
  if word.text.len() < 200 { box(breakable) } else { breakable }
}
// A show rule for a regex would be shorter, but Typst gives up at about 500 of its matches in a paragraph.
#show text: it => {
  let found = it.text.matches(special)
  if found.len() == 0 { return it }
  if found.first().text != it.text {
    let edges = (0, ..found.map(match => (match.start, match.end)).flatten(), it.text.len()).dedup()
    return edges.windows(2).map(((start, end)) => text(it.text.slice(start, end))).join()
  }
  if found.first().captures.first() == none { return wrapping(it) }
  set text(lang: data.han_languages.at(it.text, default: data.language))
  it
}
#set par(leading: if is-english { 0.62em } else { 0.72em }, spacing: 0.95em)
#set page(
  paper: "a4",
  margin: (x: side-margin, top: 15mm, bottom: bottom-margin),
  footer: context text(size: 7.5pt, fill: soft)[#data.footer #h(1fr) #counter(page).display("1 / 1", both: true)],
)
#show heading: it => block(above: 2em, below: 0.9em, sticky: true, text(size: 11.5pt, weight: "bold", it.body))
#let small(body) = text(size: 8pt, fill: soft, body)

#grid(
  columns: (auto, 1fr), column-gutter: 18pt, align: (left, right),
  text(size: 8pt, weight: "bold", fill: accent, tracking: 0.08em, upper(data.kind)),
  small(data.details.join("  ·  ", default: "")),
)
#block(above: 13pt, below: 16pt, text(size: if data.title.len() > 60 { 12pt } else { 18pt }, weight: "bold", data.title))
