"use strict";
// Searching, sorting and paging the lexicon. Without this script the page lists every phrase.
const PAGE = 25;
const [table, search, kind, quality, class_, count, more] =
  ["phrases", "search", "kind", "quality", "class", "count", "more"].map(id => document.getElementById(id));
const fold = text => text.normalize("NFKC").toLowerCase();
// Entries and cues each have a body of the table, and are paged separately.
const groups = [...table.tBodies].map(body => ({ body, heading: body.querySelector(".group") }));
const phrases = [...table.querySelectorAll("[data-index]")].map(row => {
  const cells = [...row.cells].map(cell => cell.textContent);
  return { row, body: row.parentNode, cells, text: fold(cells[0]), dot: null };
});
const byIndex = new Map(phrases.map(phrase => [phrase.row.dataset.index, phrase]));
let shown = PAGE;

function show() {
  const words = fold(search.value).split(/\s+/);
  const found = phrases.filter(({ body, cells, text, dot }) => {
    const fits = words.every(word => text.includes(word)) && ["", body.dataset.kind].includes(kind.value)
      && ["", cells[1]].includes(quality.value) && ["", cells[2]].includes(class_.value);
    dot?.classList.toggle("out", !fits);
    return fits;
  });
  let left = 0;
  for (const { body, heading } of groups) {
    const rows = found.filter(phrase => phrase.body === body).map(({ row }) => row);
    const page = document.createDocumentFragment();
    if (heading && rows.length) page.append(heading);
    rows.slice(0, shown).forEach(row => page.append(row));
    body.replaceChildren(page);
    left += Math.max(rows.length - shown, 0);
  }
  const number = value => value.toLocaleString("en");
  count.textContent = `${number(found.length)} of ${number(phrases.length)} phrases`;
  more.hidden = !left;
  more.textContent = `Show more (${number(left)} left)`;
}

function filter() {
  shown = PAGE;
  show();
}

function sortBy(header) {
  const isText = header.classList.contains("text"), now = header.getAttribute("aria-sort");
  const ascending = now ? now === "descending" : isText;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const order = (a, b) => isText ? a.localeCompare(b) : a.replaceAll(",", "") - b.replaceAll(",", "");
  phrases.sort((first, second) => {
    const a = first.cells[header.cellIndex], b = second.cells[header.cellIndex];
    return (a === "–") - (b === "–") || (ascending ? order(a, b) : order(b, a)) || 0;
  });
  filter();
}

for (const dot of document.querySelectorAll("#scatter [data-row]")) {
  const phrase = byIndex.get(dot.dataset.row);
  phrase.dot = dot;
  dot.addEventListener("click", () => {
    search.value = phrase.row.querySelector("code").textContent;
    filter();
  });
}
for (const header of table.tHead.rows[0].cells) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}
for (const input of [search, kind, quality, class_]) input.addEventListener("input", filter);
more.addEventListener("click", () => {
  shown *= 4;
  show();
});
document.getElementById("filters").hidden = false;
show();
