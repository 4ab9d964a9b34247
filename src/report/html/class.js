"use strict";
const body = document.querySelector("tbody");
const rows = [...body.rows];
const search = document.querySelector("input");
const dialog = document.querySelector("dialog");

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = rows.map((row) => fold([row.dataset.names, ...[...row.cells].map((cell) => cell.textContent)].join(" ")));

search.addEventListener("input", () => {
  const words = fold(search.value).split(/\s+/);
  rows.forEach((row, place) => (row.hidden = !words.every((word) => texts[place].includes(word))));
  document.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
});

const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    document.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = heading.classList.contains("number") ? (a, b) => a - b : inOrder;
    const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent, row]);
    // Blanks come last either way, since no score is not a low score.
    const isBlank = (text) => text === "" || text === "-";
    keyed.sort(([a], [b]) => isBlank(a) - isBlank(b) || (isBlank(a) ? 0 : sign * compare(a, b)));
    body.replaceChildren();
    body.append(...keyed.map(([, row]) => row));
  });
}

// These blocks hold markup that gradekit wrote, with every text in it escaped.
const stored = (id) => document.getElementById(id).textContent;
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  dialog.lastElementChild.innerHTML = stored(`student-${link.hash.slice(1)}`);
  for (const place of dialog.querySelectorAll("[data-failure]")) {
    place.innerHTML = stored(`failure-${place.dataset.failure}`);
  }
  dialog.showModal();
  dialog.scrollTop = 0;
});
