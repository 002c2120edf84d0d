// What every page shares: its state in its address, so that Back, reloading and a copied link all restore it;
// finding units by name; headings for tables on a phone; and printing with no section closed.
"use strict";

const address = {
  get: (name) => new URLSearchParams(location.search).get(name) ?? "",

  set(name, value) {
    const url = new URL(location);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    history.replaceState(history.state, "", url);
  },

  // Fills a text box or a menu from the address, and records each change before `changed` acts on it.
  keep(control, name, changed) {
    const usual = (control.querySelector("[selected]") ?? control.options?.[0])?.value ?? "";
    control.value = this.get(name) || usual;
    if (control.selectedIndex < 0) control.value = usual;
    control.addEventListener("input", () => {
      this.set(name, control.value === usual ? "" : control.value);
      changed();
    });
  },
};

// The items that `text` asks for, whatever its case, accents, apostrophes and brackets. `namesOf` gives an item's own
// name and its hospital's, as the report prints them. A whole name finds only that unit and those inside it.
function matching(items, text, namesOf) {
  const folded = (name) => name.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase().replace(/[\s(),]+/g, " ").trim();
  const wanted = folded(text);
  const having = (test) => items.filter((item) => namesOf(item).map(folded).some(test));
  // A heading puts this word before a bare code.
  const exactly = having((name) => name === wanted || `hospital ${name}` === wanted);
  return exactly.length ? exactly : having((name) => wanted.split(" ").every((word) => name.includes(word)));
}

(() => {
  const sections = [...document.querySelectorAll("details:not(.screen)")];
  const panes = [document.scrollingElement, ...document.querySelectorAll(".scroll")];
  const links = [...document.links];
  const opened = () => sections.map((section) => section.open);
  const open = (which) => sections.forEach((section, place) => (section.open = which[place]));

  function remember() {
    const scrolled = panes.map((pane) => [pane.scrollLeft, pane.scrollTop]);
    history.replaceState({ open: opened(), scrolled, focused: links.indexOf(document.activeElement) }, "");
  }

  // Read now, since the browser's own scrolling may end, and be remembered, before the other scripts have run.
  const left = history.state;
  // After the other scripts, as the lists that they filter decide how long the page is.
  addEventListener("DOMContentLoaded", () => {
    if (!left) return;
    open(left.open);
    links[left.focused]?.focus({ preventScroll: true });
    panes.forEach((pane, place) => pane.scrollTo(...(left.scrolled[place] ?? [0, 0])));
  });
  addEventListener("scrollend", remember, { capture: true });
  addEventListener("click", ({ target }) => target.closest("a") && remember());

  // A narrow screen stacks a row's cells, so each carries its heading.
  for (const table of document.querySelectorAll("table.cards")) {
    for (const cell of table.querySelectorAll("tbody td:not(:first-child, :empty)")) {
      cell.dataset.heading = table.tHead.rows[0].cells[cell.cellIndex].textContent;
    }
  }

  let onScreen;
  addEventListener("beforeprint", () => {
    onScreen ??= opened();
    open(sections.map(() => true));
  });
  addEventListener("afterprint", () => {
    open(onScreen);
    onScreen = undefined;
  });
})();
