// Filters the index. The filters live in the address, so a view can be bookmarked or sent.
"use strict";

const form = document.getElementById("filters");
const entries = [...document.querySelectorAll("#operators tbody tr")].map((row) => ({
  row,
  words: row.dataset.words.replaceAll("_", ""),
  support: Object.entries(JSON.parse(row.dataset.support)),
}));

// The chip and the dtype must hold together: a dtype on another chip does not count.
function supports(entry, { chip, dtype, side }) {
  if (!chip && !dtype) return true;
  return entry.support.some(([name, [inputs, outputs]]) => {
    const takes = side !== "output" && inputs.includes(dtype);
    const gives = side !== "input" && outputs.includes(dtype);
    return (!chip || name === chip) && (!dtype || takes || gives);
  });
}

function update() {
  const filters = Object.fromEntries(new FormData(form));
  const terms = filters.q.toLowerCase().replaceAll("_", "").split(/\s+/);
  let shown = 0;
  for (const entry of entries) {
    const matches = terms.every((term) => entry.words.includes(term)) && supports(entry, filters);
    entry.row.hidden = !matches;
    shown += matches;
  }
  document.getElementById("count").textContent = `${shown} of ${entries.length} operators`;
  return filters;
}

function readAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const field of form.elements) field.value = saved.get(field.name) ?? "";
  update();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const chosen = Object.entries(update()).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
});
window.addEventListener("hashchange", readAddress);
readAddress();
