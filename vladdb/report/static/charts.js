// Draws each <figure> from the data beside it. VLADs and trends share `layouts`; the rest bring their own.
(() => {
  "use strict";
  const DAY = 864e5;
  const NARROW = 560;
  const PAPER = 680; // The width of A4 within its margins, so that text prints at its own size.
  const MOST_IN_VIEW = 2400;
  const FINGER = 30;
  const MOST_NAMED = 6;

  const linked = address.get("find");
  address.set("find", "");

  function unpack([columns, ...rows]) {
    return rows.map((row) => Object.fromEntries(columns.map((column, place) => [column, row[place]])));
  }

  // Every case of a thinned chart: see all_cases.sql. A page on disk can load a script, but can fetch nothing.
  async function allCases({ dataset }) {
    const [script, src] = [document.createElement("script"), dataset.allCasesIn];
    if (src) await new Promise((onload) => document.head.append(Object.assign(script, { src, onload })));
    const bytes = Uint8Array.from(atob(dataset.allCases ?? script.dataset.allCases), (letter) => letter.charCodeAt(0));
    const { lines, ...columns } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    const heights = { vlad: [], worse: [], better: [] };
    for (const { line, steps } of lines) {
      let sum = 0;
      heights[line].push(steps.map((step) => (sum += step) / 100));
    }
    return columns.segment.map((segment, place) => ({
      ...Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[place]])),
      case_number: place + 1,
      opens: Number(segment !== columns.segment[place - 1]),
      vlad: heights.vlad[0][place],
      worse: heights.worse.map((limit) => limit[place]),
      better: heights.better.map((limit) => limit[place]),
    }));
  }

  function fitted(layout, datasets, room, onPaper) {
    const spec = structuredClone({ ...layout, datasets });
    spec.width = Math.min(room, Math.round(layout.width * 1.7));
    spec.autosize = { type: "fit-x", contains: "padding" };
    if (onPaper && layout.width > 700) spec.height = Math.min(layout.height, 245); // Two wide charts to a page.
    if (room < NARROW) spec.config.legend.layout = { bottom: { direction: "vertical" } };
    // Inside the picture, the label stays with a chart that is copied out of the page.
    const label = document.body.dataset.label;
    if (label) spec.title = { text: label, anchor: "end", fontSize: 11, fontWeight: "normal", offset: 4, limit: room - 20 };
    return spec;
  }

  class Chart {
    constructor(figure) {
      this.figure = figure;
      this.holder = figure.querySelector(".chart");
      this.readout = figure.querySelector(".readout");
      const { layout, tables } = JSON.parse(figure.querySelector("script").textContent);
      this.layout = layout ?? layouts[`${figure.dataset.events} trend`];
      this.datasets = Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, unpack(table)]));
      // A finger cannot hover, so a tap stands in for pointing.
      this.holder.addEventListener("click", (event) => this.tapped(this.nearest(event)));
    }

    // One drawing at a time, or an earlier one could end last.
    draw(onPaper = false) {
      return (this.drawing = Promise.resolve(this.drawing).then(() => this.render(onPaper)));
    }

    async render(onPaper) {
      this.room = onPaper ? PAPER / (this.figure.closest(".pair") ? 2.1 : 1) : this.holder.clientWidth;
      this.drawn?.finalize();
      const spec = fitted(this.layout, this.datasets, this.room, onPaper);
      this.drawn = await vegaEmbed(this.holder, spec, { actions: false, renderer: "svg" });
      await this.settle?.();
      this.figure.dataset.drawn = "";
    }

    // Vega's item for the closest mark that has details. Vega keeps each element's item in `__data__`.
    nearest({ clientX: x, clientY: y }, reach = FINGER) {
      let found;
      for (const mark of this.holder.querySelectorAll(":is(.mark-symbol, .mark-rect).role-mark > path")) {
        const box = mark.getBoundingClientRect();
        const distance = Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
        if (mark.__data__.tooltip && distance < reach) [found, reach] = [mark.__data__, distance];
      }
      return found;
    }

    tapped(item) {
      const details = Object.entries(item?.tooltip ?? {}).map(([name, value]) => `${name}: ${value}`);
      this.readout.textContent = details.join(" · ");
    }
  }

  // A funnel or a league table that names its units. Those that the search box finds are ringed, and listed below.
  class Comparison extends Chart {
    constructor(figure) {
      super(figure);
      this.box = figure.querySelector("input");
      this.options = [...figure.querySelectorAll("option")];
      this.usual = { ...this.datasets };
      // A link picks a unit in every chart, and from then on each chart keeps its own.
      if (linked) address.set(figure.id, linked);
      address.keep(this.box, figure.id, () => this.draw());
    }

    render(onPaper) {
      const text = this.box.value.trim();
      const found = text ? matching(this.options, text, (option) => [option.value, option.dataset.home]) : [];
      const codes = new Set(found.map((option) => option.dataset.unit));
      const rings = this.usual.units.filter((row) => codes.has(row.unit));
      const labels = rings.length === 1 ? [{ ...rings[0], label: rings[0].name, drop: 0 }] : [];
      this.datasets = text ? { ...this.usual, rings, labels } : this.usual;
      const lines = found.slice(0, MOST_NAMED).map(({ value, dataset }) => {
        const line = document.createElement("span");
        line.append(Object.assign(document.createElement("a"), { href: dataset.page, textContent: value }), `: ${dataset.says}`);
        return line;
      });
      const rest = found.length - lines.length;
      this.readout.replaceChildren(...lines, rest ? `${rest} more are ringed.` : text && !found.length ? "Nothing in this chart matches." : "");
      return super.render(onPaper);
    }

    tapped(item) {
      this.box.value = this.options.find((option) => option.dataset.unit === item?.datum.unit)?.value ?? "";
      this.box.dispatchEvent(new Event("input"));
    }
  }

  // The cases in view are kept by number, so that they stay the same when the axis, style or size changes.
  class Vlad extends Chart {
    constructor(figure, place) {
      super(figure);
      this.outline = this.datasets.cases;
      this.key = (name) => (place ? `${name}${place + 1}` : name);
      for (const menu of figure.querySelectorAll("select")) address.keep(menu, this.key(menu.name), () => this.draw());
      this.cases = address.get(this.key("cases")).match(/^(\d+)-(\d+)$/)?.slice(1).map(Number);
      figure.closest("article, main").addEventListener("click", ({ target }) => {
        if (target.dataset.zoom) this.zoom(target.dataset.zoom);
        if (target.dataset.window) this.showWindow(...JSON.parse(target.dataset.window));
      });
    }

    choice(name) {
      return this.figure.querySelector(`[name=${name}]`).value;
    }

    render(onPaper) {
      this.layout = layouts[`${this.figure.dataset.layout} ${this.choice("style")} ${this.choice("along")}`];
      const byCase = this.choice("along") === "case";
      this.step = byCase ? 1 : DAY;
      this.x = (row) => (byCase ? row.case_number : Date.parse(row.discharged));
      return super.render(onPaper);
    }

    async settle() {
      const { view } = this.drawn;
      this.whole = this.shown = view.scale("x").domain().map(Number);
      // Vega's own dragging and wheel know no bounds, and leave the vertical axis alone.
      view.addSignalListener("zoom_x", (_, moved) => {
        const ends = moved?.map(Number) ?? this.whole;
        if (String(ends) !== String(this.shown)) view.runAfter(() => void this.move(...ends), true);
      });
      if (!this.cases) return;
      await this.show(...this.span(...this.cases));
      await this.fillIn();
    }

    // Brings back the thinned cases that are in view, or as many of them as can be drawn.
    async fillIn() {
      if (!this.figure.dataset.allCases && !this.figure.dataset.allCasesIn) return;
      const all = await (this.all ??= allCases(this.figure));
      const [from, to] = this.cases ?? [0, -1];
      const every = Math.ceil((to - from) / MOST_IN_VIEW) || 1;
      const kept = new Set(this.outline.map((row) => row.case_number));
      const wanted = (number) => kept.has(number) || (number >= from - 1 && number <= to + 1 && number % every === 0);
      this.datasets.cases = all.filter((row) => wanted(row.case_number));
      this.drawn.view.data("cases", structuredClone(this.datasets.cases));
      await this.show(...this.shown);
    }

    nearest(event) {
      return super.nearest(event, 3 * FINGER);
    }

    // Where a run of cases lies on the present axis.
    span(fromCase, toCase) {
      const { cases } = this.datasets;
      const first = cases.findLast((row) => row.case_number <= fromCase) ?? cases[0];
      const last = cases.find((row) => row.case_number >= toCase) ?? cases.at(-1);
      const [from, to] = this.step === 1 ? [fromCase, toCase] : [this.x(first), this.x(last)];
      return [from - this.step / 2, to + this.step / 2];
    }

    // The cases between two places, with the one on each side from which the line comes in.
    between(from, to) {
      const { cases } = this.datasets;
      const before = cases.findLastIndex((row) => this.x(row) < from);
      const after = cases.findIndex((row) => this.x(row) > to);
      return cases.slice(Math.max(before, 0), after < 0 ? undefined : after + 1);
    }

    heights(rows) {
      const limits = (row) => (this.choice("style") === "limits" ? [...row.worse, ...row.better] : []);
      const values = rows.flatMap((row) => [row.vlad, ...limits(row), ...(row.opens ? [0] : [])]);
      const [low, high] = [Math.min, Math.max].map((end) => values.reduce((one, other) => end(one, other)));
      const margin = Math.max((high - low) / 8, 0.25);
      return [low - margin, high + margin];
    }

    show(from, to) {
      const [first, last] = this.whole;
      const span = Math.max(to - from, 4 * this.step);
      const start = Math.min(Math.max((from + to - span) / 2, first), last - span);
      this.shown = span < last - first ? [start, start + span] : this.whole;
      const heights = this.shown === this.whole ? null : this.heights(this.between(...this.shown));
      return this.drawn.view.signal("zoom_x", [...this.shown]).signal("heights", heights).runAsync();
    }

    move(from, to) {
      const shown = this.show(from, to);
      const rows = this.between(...this.shown);
      const ends = this.step === 1 ? [Math.ceil(this.shown[0]), Math.floor(this.shown[1])] : [rows[0], rows.at(-1)].map((row) => row.case_number);
      this.cases = this.shown === this.whole ? undefined : ends.map((end) => Math.max(end, 0));
      // Browsers refuse a new address at every step of a drag.
      clearTimeout(this.resting);
      this.resting = setTimeout(() => {
        address.set(this.key("cases"), this.cases?.join("-"));
        this.fillIn();
      }, 100);
      return shown;
    }

    zoom(factor) {
      const [from, to] = this.shown;
      const wider = ((to - from) * (factor - 1)) / 2;
      return factor === "all" ? this.move(...this.whole) : this.move(from - wider, to + wider);
    }

    showWindow(fromCase, toCase) {
      const [from, to] = this.span(fromCase - 1, toCase);
      this.figure.querySelector("[data-zoom]").focus({ preventScroll: true });
      this.figure.scrollIntoView();
      return this.move(from - (to - from) / 10, to + (to - from) / 10);
    }
  }

  const kind = (figure) => (figure.dataset.layout ? Vlad : figure.querySelector("datalist") ? Comparison : Chart);
  const charts = [...document.querySelectorAll("figure")].map((figure, place) => new (kind(figure))(figure, place));

  // One at a time, so that the page can be read and scrolled meanwhile.
  async function drawAll() {
    for (const chart of charts) {
      await new Promise((resolve) => setTimeout(resolve));
      if (!chart.figure.closest("details:not([open])") && chart.room !== chart.holder.clientWidth) await chart.draw();
    }
  }

  let drawing = drawAll();
  for (const change of ["resize", "afterprint", "toggle"]) addEventListener(change, () => (drawing = drawing.then(drawAll)), true);
  // Shrunk from a wide screen to the page, a chart's text would be too small to read.
  addEventListener("beforeprint", () => charts.forEach((chart) => chart.figure.closest(".screen") || chart.draw(true)));
})();
