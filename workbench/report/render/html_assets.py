"""The style and the one script of an HTML report."""

NOTEBOOK_STYLE = """
.wb table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.wb table th, .wb table td { padding: .2em .65em; text-align: left; white-space: pre-wrap; unicode-bidi: isolate; }
.wb table th.n, .wb table td.n { text-align: right; }
.wb table td.n { white-space: nowrap; }
.wb td.bar { width: 7em; min-width: 4em; }
.wb td.bar span { display: block; height: .7em; background: #1f77b4; print-color-adjust: exact; }
.wb h3 { font-size: 1em; margin: 1.4em 0 .3em; }
.wb .note { font-size: .88em; opacity: .75; margin: .4em 0; }
"""

PAGE_STYLE = (
    NOTEBOOK_STYLE
    + """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2126; background: white; overflow-wrap: break-word;
       max-width: 60em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.5em; line-height: 1.25; }
h2 { font-size: 1.15em; margin-top: 2em; border-bottom: 1px solid #d5d9de; }
p, li { margin: .35em 0; }
pre, code { font: .88em/1.4 ui-monospace, "DejaVu Sans Mono", monospace; overflow-wrap: anywhere; }
pre.command { white-space: pre-wrap; background: #f2f4f6; padding: .6em .8em; }
.answer { font-size: 1.08em; background: #eef5fb; border-left: 4px solid #1f77b4; padding: .5em 1em; }
.warning b { color: #a04400; }
.figures img { width: 100%; margin: 10px 0; vertical-align: top; }
.figures { font-size: 0; orphans: 1; widows: 1; }
.figures p { font-size: 13px; }
.figures .half { width: 50%; }
.view { max-height: 68em; overflow: auto; width: fit-content; max-width: 100%; }
table { font-size: .93em; }
th { position: sticky; top: 0; background: white; box-shadow: inset 0 -1px #59616a; vertical-align: bottom; }
tbody tr:nth-child(even) { background: #f5f7f9; }
th span { cursor: pointer; }
th span:hover { text-decoration: underline; }
th[aria-sort=ascending] span::after { content: "\\a0▲"; font-size: .7em; }
th[aria-sort=descending] span::after { content: "\\a0▼"; font-size: .7em; }
.paper { display: none; }
@media screen and (max-width: 40em) { .figures .half { width: 100%; } }
@page { margin: 16mm; }
@media print {
  body { font-size: 9.5pt; max-width: none; margin: 0; padding: 0; }
  h2, h3 { break-after: avoid; }
  tr, img, .table.short, .answer, section:last-of-type { break-inside: avoid; }
  th { position: static; box-shadow: none; border-bottom: 1px solid #59616a; }
  td:not(.n) { overflow-wrap: anywhere; }
  td:first-child { min-width: 4em; }
  pre { white-space: pre-wrap; }
  .figures img { max-height: 235mm; object-fit: contain; }
  .view { max-height: none; overflow: visible; zoom: var(--shrink); }
  .screen { display: none; }
  .paper { display: block; }
}
"""
)

SORTING = """
// A click on a heading sorts by its column, a second the other way, and a third restores the order.
const collator = new Intl.Collator("en", { numeric: true });

function keyOf(cell, isNumeric) {
  const key = isNumeric ? parseFloat(cell.dataset.value ?? cell.textContent) : cell.textContent;
  return key === "" || Number.isNaN(key) ? null : key;
}

function sorted(rows, heading, sign) {
  const isNumeric = heading.classList.contains("n");
  const keyed = rows.map(row => [keyOf(row.cells[heading.cellIndex], isNumeric), row]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);  // gaps go last
    return sign * (isNumeric ? a - b : collator.compare(a, b));
  });
  return keyed.map(([, row]) => row);
}

for (const table of document.querySelectorAll("table")) {
  const headings = [...table.tHead.rows[0].cells], body = table.tBodies[0], rows = [...body.rows];
  for (const heading of headings.filter(each => each.textContent && rows.length > 1)) {
    const button = document.createElement("span");  // Chrome leaves a real one out of headings repeated in print
    button.setAttribute("role", "button");
    button.tabIndex = 0;
    button.addEventListener("keydown", event => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      button.click();
    });
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const next = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
      headings.forEach(each => each.removeAttribute("aria-sort"));
      if (next) heading.setAttribute("aria-sort", next);
      const order = next ? sorted(rows, heading, next === "ascending" ? 1 : -1) : rows;
      body.replaceChildren();
      order.forEach((row, place) => {
        row.classList.toggle("screen", place >= table.dataset.printed);
        body.append(row);
      });
    });
  }
}
"""
