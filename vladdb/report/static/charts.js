// Draws each <figure> from the data beside it. A VLAD takes its layout from `vladLayouts`; the rest bring their own.
(() => {
  "use strict";
  const DAY = 864e5;
  const NARROW = 560;
  const PAPER = 740;

  function unpack([columns, ...rows]) {
    return rows.map((row) => Object.fromEntries(columns.map((column, place) => [column, row[place]])));
  }

  function fitted(layout, tables, room, onPaper) {
    const spec = structuredClone(layout);
    spec.datasets = Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, unpack(table)]));
    spec.width = Math.min(room, Math.round(layout.width * 1.7));
    spec.autosize = { type: "fit-x", contains: "padding" };
    if (onPaper && layout.width > 700) spec.height = 245; // Two wide charts to a page.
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
      Object.assign(this, JSON.parse(figure.querySelector("script").textContent));
    }

    async draw(onPaper = false) {
      this.room = onPaper ? PAPER : this.holder.clientWidth;
      this.drawn?.finalize();
      const spec = fitted(this.layout, this.tables, this.room, onPaper);
      this.drawn = await vegaEmbed(this.holder, spec, { actions: false, renderer: "svg" });
      this.figure.dataset.drawn = "";
    }
  }

  class Vlad extends Chart {
    constructor(figure) {
      super(figure);
      figure.addEventListener("change", () => this.draw());
      figure.closest("article, main").addEventListener("click", ({ target }) => {
        if (target.dataset.zoom) this.zoom(target.dataset.zoom);
        if (target.dataset.window) this.showWindow(...JSON.parse(target.dataset.window));
      });
    }

    choice(name) {
      return this.figure.querySelector(`[name=${name}]`).value;
    }

    async draw(onPaper) {
      this.layout = vladLayouts[`${this.figure.dataset.layout} ${this.choice("style")} ${this.choice("along")}`];
      await super.draw(onPaper);
      this.whole = this.shown();
    }

    shown() {
      return this.drawn.view.scale("x").domain().map(Number);
    }

    show(from, to) {
      return this.drawn.view.signal("zoom_x", [from, to]).runAsync();
    }

    zoom(factor) {
      const [from, to] = this.shown();
      const [first, last] = this.whole;
      const least = this.choice("along") === "case" ? 4 : 4 * DAY;
      const span = factor === "all" ? Infinity : Math.max(least, (to - from) * factor);
      if (span >= last - first) return this.show(first, last);
      const start = Math.min(Math.max((from + to - span) / 2, first), last - span);
      return this.show(start, start + span);
    }

    showWindow(fromCase, toCase, fromDate, toDate) {
      const byCase = this.choice("along") === "case";
      const [from, to] = byCase ? [fromCase - 1, toCase] : [Date.parse(fromDate), Date.parse(toDate)];
      const margin = (to - from) / 10 + (byCase ? 1 : DAY);
      this.figure.scrollIntoView();
      return this.show(from - margin, to + margin);
    }
  }

  const charts = [...document.querySelectorAll("figure")].map((figure) => new (figure.dataset.layout ? Vlad : Chart)(figure));

  // One at a time, so that the page can be read and scrolled meanwhile.
  async function drawAll() {
    for (const chart of charts) {
      await new Promise((resolve) => setTimeout(resolve));
      if (chart.room !== chart.holder.clientWidth) await chart.draw();
    }
  }

  let drawing = drawAll();
  for (const change of ["resize", "afterprint"]) addEventListener(change, () => (drawing = drawing.then(drawAll)));
  // Shrunk from a wide screen to the page, a chart's text would be too small to read.
  addEventListener("beforeprint", () => charts.forEach((chart) => chart.draw(true)));
})();
