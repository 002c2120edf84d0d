// The overview's search, its sortable grid and its shortened list of alerts. Without this script, all rows show.
(() => {
  "use strict";
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const search = document.getElementById("search");
  const way = document.getElementById("way");
  const grid = document.getElementById("grid");
  const rows = [...document.querySelectorAll("tr[data-search]")];
  const list = document.querySelector("[data-first]");
  const more = Object.assign(document.createElement("button"), { className: "screen more" });
  let first = Number(list?.dataset.first);

  function filter() {
    const wanted = folded(search.value.trim());
    for (const row of rows) {
      const otherWay = way?.value && list.contains(row) && row.dataset.way !== way.value;
      row.hidden = otherWay || !folded(row.dataset.search).includes(wanted);
    }
    const matching = (part) => [...(part?.querySelectorAll("tbody tr:not([hidden])") ?? [])];
    const alerts = matching(list);
    alerts.forEach((row, place) => row.classList.toggle("later", place >= first));
    more.textContent = `Show all ${alerts.length} alerts`;
    more.hidden = alerts.length <= first;
    document.getElementById("found").textContent = wanted && `Units: ${matching(grid).length}. Open alerts: ${alerts.length}.`;
  }

  function sortBy(heading) {
    const column = heading.cellIndex;
    const usual = column ? "descending" : "ascending";
    const reversed = heading.getAttribute("aria-sort") === usual;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", reversed === Boolean(column) ? "ascending" : "descending");
    // A cell with no chart has the key 0, and goes last either way.
    const key = (row) => (reversed ? 1 : -1) * row.cells[column].dataset.sort || Number.MAX_SAFE_INTEGER;
    grid.tBodies[0].append(...[...grid.tBodies[0].rows].sort((one, other) => key(one) - key(other)));
  }

  list?.append(more);
  more.addEventListener("click", () => {
    first = Infinity;
    filter();
  });
  search.addEventListener("input", filter);
  way?.addEventListener("change", filter);
  for (const heading of grid?.tHead.rows[0].cells ?? []) heading.addEventListener("click", () => sortBy(heading));
  filter();
})();
