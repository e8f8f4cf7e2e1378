// What every page shares: loading data, filling templates, sorting tables and drawing charts.
// Classic scripts only, since a page opened from a file may not fetch or import.
"use strict";
const benchstitch = (() => {
  const root = new URL("..", document.currentScript.src);
  const received = new Map();
  const scripts = new Map();
  document.documentElement.classList.add("js");

  function script(path) {
    if (!scripts.has(path)) {
      const loading = new Promise((onload, reject) => {
        const onerror = () => {
          scripts.delete(path);
          reject(new Error(`Could not load ${path}.`));
        };
        document.head.append(Object.assign(document.createElement("script"), { src: new URL(path, root), onload, onerror }));
      });
      scripts.set(path, loading);
    }
    return scripts.get(path);
  }

  const load = (name) => script(`data/${name}.js`).then(() => received.get(name));
  const byId = (id) => document.getElementById(id);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** Put each value into the element that names its field. Text only, never markup. */
  function fill(target, values) {
    for (const slot of target.querySelectorAll("[data-field]")) slot.textContent = values[slot.dataset.field] ?? "";
    return target;
  }

  const fromTemplate = (id, values) => fill(byId(id).content.firstElementChild.cloneNode(true), values);

  function placeRange(range, value, low, high, axis) {
    const [start, end] = [axis[0], axis.at(-1)];
    for (const [name, at] of Object.entries({ at: value, low: low ?? value, high: high ?? value })) {
      range.style.setProperty(`--${name}`, `${Math.min(Math.max((at - start) / (end - start), 0), 1) * 100}%`);
    }
    range.style.setProperty("--ticks", axis.length - 1);
  }

  /** Make the address say what is shown. Typing and dragging replace the entry, so Back skips them. */
  function remember(parameters, replace = false) {
    const query = parameters.toString();
    if (query !== location.search.slice(1)) {
      history[replace ? "replaceState" : "pushState"](null, "", query ? `?${query}` : location.pathname);
    }
  }

  /** Missing values go last in either direction. */
  function ordering(key, descending) {
    const collator = new Intl.Collator("en", { numeric: true });
    return (first, second) => {
      const [a, b] = [key(first), key(second)];
      if (a == null || b == null) return (a == null) - (b == null);
      return (typeof a === "string" ? collator.compare(a, b) : a - b) * (descending ? -1 : 1);
    };
  }

  function headingButton(heading, onclick) {
    heading.replaceChildren(element("button", { type: "button", textContent: heading.textContent, onclick }));
  }

  function markSorted(headings, sorted, descending) {
    for (const heading of headings) heading.ariaSort = heading !== sorted ? null : descending ? "descending" : "ascending";
  }

  function makeSortable(table) {
    const headings = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    let order = rows;
    const apply = () => {
      const [, sign, number] = /^(-?)(\d+)$/.exec(new URLSearchParams(location.search).get("sort")) ?? [];
      const heading = headings[number];
      markSorted(headings, heading, sign);
      if (!heading && order === rows) return;
      const read = (text) => (heading.classList.contains("n") ? Number(/-?\d+\.?\d*/.exec(text.replaceAll(",", ""))) : text);
      const keys = new Map(heading && rows.map((row) => [row, row.cells[number].textContent]).map(([row, text]) => [row, text ? read(text) : null]));
      order = heading ? [...rows].sort(ordering((row) => keys.get(row), sign)) : rows;
      table.tBodies[0].replaceChildren();
      for (const row of order) table.tBodies[0].append(row);
    };
    headings.forEach((heading, number) =>
      headingButton(heading, () => {
        const highFirst = heading.classList.contains("n") && heading.textContent !== "Rank";
        const descending = heading.ariaSort ? heading.ariaSort === "ascending" : highFirst;
        remember(new URLSearchParams({ sort: `${descending ? "-" : ""}${number}` }));
        apply();
      }),
    );
    addEventListener("popstate", apply);
    apply();
  }

  async function drawCharts(charts) {
    const specs = charts.map((chart) => chart.firstElementChild.textContent);
    const [themes] = await Promise.all([load("themes"), script("assets/vega.js")]);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const draw = () =>
      charts.forEach((chart, number) => {
        const spec = { width: "container", ...JSON.parse(specs[number]), config: themes[dark.matches ? "dark" : "light"] };
        vegaEmbed(chart, spec, { actions: false, renderer: "svg", tooltip: { theme: dark.matches ? "dark" : "light" } });
      });
    dark.addEventListener("change", draw);
    draw();
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("table[data-sortable]").forEach(makeSortable);
    for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());
    const charts = [...document.querySelectorAll(".chart")];
    if (charts.length) drawCharts(charts);
  });

  const receive = (name, value) => received.set(name, value);
  return { byId, element, fill, fromTemplate, headingButton, load, markSorted, ordering, placeRange, receive, remember };
})();
