// An observation. It follows document.typ and blocks.typ of the report.
#data.sections.map(draw-section).join()
