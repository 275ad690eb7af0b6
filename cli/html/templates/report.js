"use strict";
// Searching, sorting and paging the lexicon. Without this script the page lists every phrase.
const PAGE = 25;
const [table, search, quality, class_, count, more] =
  ["phrases", "search", "quality", "class", "count", "more"].map(id => document.getElementById(id));
const fold = text => text.normalize("NFKC").toLowerCase();
const phrases = [...table.tBodies[0].rows].map(row => {
  const cells = [...row.cells].map(cell => cell.textContent);
  return { row, cells, text: fold(cells[0]), dot: null };
});
let shown = PAGE;

function show() {
  const words = fold(search.value).split(/\s+/);
  const found = phrases.filter(({ cells, text, dot }) => {
    const fits = words.every(word => text.includes(word))
      && ["", cells[1]].includes(quality.value) && ["", cells[2]].includes(class_.value);
    dot?.classList.toggle("out", !fits);
    return fits;
  });
  const page = document.createDocumentFragment();
  found.slice(0, shown).forEach(({ row }) => page.append(row));
  table.tBodies[0].replaceChildren(page);
  const number = value => value.toLocaleString("en");
  count.textContent = `${number(found.length)} of ${number(phrases.length)} phrases`;
  more.hidden = found.length <= shown;
  more.textContent = `Show more (${number(found.length - shown)} left)`;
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
  const phrase = phrases[dot.dataset.row];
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
for (const input of [search, quality, class_]) input.addEventListener("input", filter);
more.addEventListener("click", () => {
  shown *= 4;
  show();
});
document.getElementById("filters").hidden = false;
show();
