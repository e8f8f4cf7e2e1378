// What every page shares: loading data, filling templates, sorting tables and drawing charts.
// Classic scripts only, since a page opened from a file may not fetch or import.
"use strict";
const benchstitch = (() => {
  const root = new URL("..", document.currentScript.src);
  const received = new Map();
  const scripts = new Map();
  document.documentElement.classList.add("js");

  const byId = (id) => document.getElementById(id);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const query = () => new URLSearchParams(location.search);

  function script(path) {
    if (!scripts.has(path)) {
      const loading = new Promise((onload, reject) => {
        const onerror = () => {
          scripts.delete(path);
          reject(new Error(`Could not load ${path}.`));
        };
        document.head.append(element("script", { src: new URL(path, root), onload, onerror }));
      });
      scripts.set(path, loading);
    }
    return scripts.get(path);
  }

  const load = (name) => script(`data/${name}.js`).then(() => received.get(name));

  /** One decimal. An exact half goes to the even digit, as it does in Python. */
  const figure = (number) => (Math.abs(number % 1) === 0.25 ? Math.trunc(number * 10) / 10 : number).toFixed(1);

  /** Say why what was asked for cannot be shown; with no text, clear the complaint. */
  const complain = (textContent = "") => Object.assign(byId("unknown"), { textContent, hidden: !textContent });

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
    const text = parameters.toString();
    if (text !== location.search.slice(1)) {
      history[replace ? "replaceState" : "pushState"](null, "", text ? `?${text}` : location.pathname);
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

  /** Make a heading a button. `sort` is given "-" for descending order, and "" for ascending. */
  function sortButton(heading, highFirst, sort) {
    const onclick = () => sort((heading.ariaSort ? heading.ariaSort === "ascending" : highFirst) ? "-" : "");
    heading.replaceChildren(element("button", { type: "button", textContent: heading.textContent, onclick }));
  }

  function markSorted(headings, sorted, descending) {
    for (const heading of headings) heading.ariaSort = null;
    if (sorted) sorted.ariaSort = descending ? "descending" : "ascending";
  }

  function cellValue({ textContent, classList }) {
    if (!classList.contains("n")) return textContent || null;
    const [digits] = /-?\d+\.?\d*(e[-+]\d+)?/.exec(textContent.replaceAll(",", "")) ?? [];
    return digits && Number(digits);
  }

  function makeSortable(table) {
    const [headings, body] = [[...table.tHead.rows[0].cells], table.tBodies[0]];
    const rows = [...body.rows];
    let order = rows;
    const apply = () => {
      const [, descending, column] = /^(-?)(\d+)$/.exec(query().get("sort")) ?? [];
      const heading = headings[column];
      markSorted(headings, heading, descending);
      if (!heading && order === rows) return;
      const values = new Map(heading && rows.map((row) => [row, cellValue(row.cells[column])]));
      order = heading ? [...rows].sort(ordering((row) => values.get(row), descending)) : rows;
      body.replaceChildren();
      for (const row of order) body.append(row);
    };
    headings.forEach((heading, column) =>
      sortButton(heading, heading.classList.contains("n") && heading.textContent !== "Rank", (sign) => {
        remember(new URLSearchParams({ sort: sign + column }));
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
      charts.forEach(async (chart, number) => {
        const theme = dark.matches ? "dark" : "light";
        const spec = { width: "container", ...JSON.parse(specs[number]), config: themes[theme] };
        chart.ariaBusy = "true";
        await vegaEmbed(chart, spec, { actions: false, renderer: "svg", tooltip: { theme } });
        chart.ariaBusy = "false";
      });
    dark.addEventListener("change", draw);
    draw();
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("table[data-sortable]").forEach(makeSortable);
    for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());
    const charts = [...document.querySelectorAll(".chart")];
    for (const chart of charts) chart.ariaBusy = "true";
    if (charts.length) drawCharts(charts);
  });

  const receive = (name, value) => received.set(name, value);
  return {
    ...{ byId, complain, element, figure, fill, fromTemplate, placeRange },
    ...{ load, receive, query, remember, markSorted, ordering, sortButton },
  };
})();
