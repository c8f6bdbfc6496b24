"use strict";
// Marks the rows of one source line in both panes of a listing, and scrolls to them.
function choose(row, keep) {
  const listing = row.closest(".listing");
  for (const old of listing.querySelectorAll(".chosen")) old.classList.remove("chosen");
  for (const pane of listing.querySelectorAll(".pane")) {
    const rows = [...pane.querySelectorAll(`[data-line="${row.dataset.line}"]`)];
    for (const each of rows) each.classList.add("chosen");
    if (!rows.length || (keep && pane.contains(row))) continue;
    const share = (each) => parseFloat(each.cells[0].textContent) || 0;
    const costliest = rows.reduce((a, b) => (share(b) > share(a) ? b : a));
    pane.scrollTop = costliest.offsetTop - pane.clientHeight / 2;
  }
}

function followLink() {
  const row = document.getElementById(location.hash.slice(1));
  if (!row || !row.dataset.line) return;
  row.closest(".listing").scrollIntoView({ block: "center" });
  choose(row, false);
}

document.addEventListener("click", (event) => {
  const row = event.target.closest("[data-line]");
  if (row) choose(row, true);
});
window.addEventListener("hashchange", followLink);
for (const row of document.querySelectorAll(".blamed")) choose(row, false);
followLink();
