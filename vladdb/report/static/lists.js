// Searches, narrows and shortens a page's lists, and sorts its grid. Without this script, all rows show.
(() => {
  "use strict";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const [search, way, view, grid] = ["search", "way", "view", "grid"].map((id) => document.getElementById(id));
  const rows = all("[data-search]");
  const MOST_LINKS = 5;
  const searched = Object.assign(document.createElement("p"), { className: "paper" });
  search.closest("p").after(searched);

  // A list shows its first `data-first` rows, until its button asks for the rest.
  const lists = all("[data-first]").map((list) => {
    const more = list.appendChild(Object.assign(document.createElement("button"), { className: "screen more" }));
    const none = list.appendChild(Object.assign(document.createElement("p"), { className: "note", textContent: "None matches." }));
    const printed = Object.assign(document.createElement("p"), { className: "paper note" });
    list.prepend(printed);
    more.addEventListener("click", () => {
      const next = list.querySelector(".later:not([hidden])");
      address.set(list.id, "all");
      filter();
      // The button goes, and would take the focus with it.
      Object.assign(next, { tabIndex: -1 }).focus({ preventScroll: true });
    });
    return { list, more, none, printed };
  });

  function shorten({ list, more, none, printed }) {
    const first = address.get(list.id) ? Infinity : Number(list.dataset.first);
    const left = all("[data-search]:not([hidden])", list);
    left.forEach((row, place) => row.classList.toggle("later", place >= first));
    more.textContent = `Show all ${left.length.toLocaleString("en")}`;
    more.hidden = left.length <= first;
    none.hidden = left.length > 0;
    const chosen = [search.value.trim() && `“${search.value.trim()}”`, list.id === "open" && way.value && way.selectedOptions[0].text];
    const filtered = chosen.some(Boolean) ? `This list is filtered: ${chosen.filter(Boolean).join(", ")}. ` : "";
    printed.textContent = filtered + (more.hidden ? "" : `The first ${first} of ${left.length.toLocaleString("en")} are printed.`);
  }

  function sayFound(found) {
    const links = new Map(found.flatMap((row) => all("a.unit", row)).map((link) => [link.textContent, link]));
    const named = [...links.values()].slice(0, MOST_LINKS).flatMap((link) => [" · ", link.cloneNode(true)]);
    const count = `Found: ${(links.size || found.length).toLocaleString("en")}`;
    searched.textContent = search.value.trim() && `The lists on this page are filtered: “${search.value.trim()}”.`;
    document.getElementById("found").replaceChildren(...(search.value.trim() ? [count, ...named] : []));
  }

  function filter() {
    const found = matching(rows, search.value, (row) => [row.dataset.search, row.dataset.home ?? ""]);
    const wanted = new Set(found);
    for (const row of rows) {
      const otherWay = way?.value && row.closest("#open") && !row.dataset.way.split(" ").includes(way.value);
      row.hidden = otherWay || !wanted.has(row);
    }
    for (const section of all("details:has([data-search])")) {
      section.hidden = !section.querySelector("[data-search]:not([hidden])");
      if (search.value.trim()) section.open = true;
    }
    for (const part of all("[data-view]")) part.hidden = part.dataset.view !== view.value;
    lists.forEach(shorten);
    sayFound(found);
  }

  // Each heading has the name of its column and the words for its order. Each cell has a key, the highest first.
  function sort() {
    const headings = [...grid.tHead.rows[0].cells];
    const reversed = Boolean(address.get("reversed"));
    const heading = headings.find((one) => one.dataset.column === address.get("sort"));
    const keys = (row) => (heading ? [row.cells[heading.cellIndex]] : all("td", row)).map((cell) => cell.dataset.sort);
    // A hospital with no chart goes last either way.
    const place = (row) => (keys(row).some(Boolean) ? (reversed ? 1 : -1) * Math.max(...keys(row).filter(Boolean)) : Infinity);
    const placed = [...grid.tBodies[0].rows].map((row) => [place(row), -row.cells[0].dataset.sort, row]);
    placed.sort((one, other) => one[0] - other[0] || one[1] - other[1]);
    grid.tBodies[0].append(...placed.map(([, , row]) => row));
    for (const one of headings) one.removeAttribute("aria-sort");
    heading?.setAttribute("aria-sort", reversed === Boolean(heading.cellIndex) ? "ascending" : "descending");
    if (heading) document.getElementById("order").textContent = heading.dataset[reversed ? "reversed" : "order"];
  }

  for (const [control, name] of [[search, "find"], [way, "way"], [view, "view"]]) if (control) address.keep(control, name, filter);
  for (const heading of grid?.tHead.rows[0].cells ?? []) {
    heading.addEventListener("click", () => {
      const again = address.get("sort") === heading.dataset.column && !address.get("reversed");
      address.set("sort", heading.dataset.column);
      address.set("reversed", again ? "yes" : "");
      sort();
      filter();
    });
  }
  if (grid) sort();
  filter();
})();
