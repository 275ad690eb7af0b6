"use strict";
const form = document.querySelector("form");
const fields = form.elements;

// Case, accents and the kind of apostrophe do not matter in a search.
const folded = text =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").replace(/\s+/g, " ").toLowerCase();
const textOf = (article, selector) =>
  [...article.querySelectorAll(selector)].map(element => folded(element.textContent)).join("\n");

const sections = [...document.querySelectorAll("section")].map(element => ({
  element,
  link: document.querySelector(`nav a[href="#${element.id}"]`),
  entries: [...element.querySelectorAll("article")].map(article => ({
    article,
    phrases: `${textOf(article, ".headword, .wording")}\n${folded(article.dataset.function)}`,
    examples: textOf(article, "blockquote"),
  })),
}));
const entries = sections.flatMap(section => section.entries);

function update() {
  const query = folded(fields.query.value).trim();
  const hasWords = text => query.split(" ").every(word => text.includes(word));
  const allowed = ({ article }) =>
    +article.dataset.quality >= +fields.quality.value &&
    +article.dataset.precision >= +fields.precision.value &&
    ["", article.dataset.function].includes(fields.function.value) &&
    ["", article.closest("section").id].includes(fields.role.value);
  // The first of these searches that finds anything is used, so examples never bury a phrase.
  const searches = [
    [entry => entry.phrases.includes(query), ""],
    [entry => hasWords(entry.phrases), ""],
    [entry => fields.examples.checked && hasWords(entry.examples), ", found in their examples"],
  ];
  const candidates = entries.filter(allowed);
  const [finds, where] = searches.find(([test]) => candidates.some(test)) ?? searches[0];
  const found = new Set(candidates.filter(finds));

  let total = 0;
  for (const section of sections) {
    let shown = 0;
    for (const entry of section.entries) {
      entry.article.hidden = !found.has(entry) || shown >= +fields.top.value;
      shown += !entry.article.hidden;
    }
    for (const group of section.element.querySelectorAll(".function")) {
      group.hidden = !group.querySelector("article:not([hidden])");
    }
    section.element.hidden = section.link.hidden = !shown;
    section.link.querySelector(".count").textContent = shown;
    total += shown;
  }
  document.body.classList.toggle("without-examples", !fields.examples.checked);
  document.getElementById("status").textContent =
    total === entries.length && !where ? ""
    : total ? `${total} of ${entries.length} entries${where}`
    : "No entry fits. Try fewer words or fewer filters.";
}

form.hidden = false;
form.addEventListener("input", () => {
  update();
  // Otherwise a reader far down the page would be left below the results.
  const header = document.querySelector("header");
  window.scrollTo(0, Math.min(window.scrollY, header.offsetTop + header.offsetHeight));
});
form.addEventListener("submit", event => event.preventDefault());
window.addEventListener("pageshow", update);
