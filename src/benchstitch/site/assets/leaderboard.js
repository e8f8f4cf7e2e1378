// Shows the view that the address names. Scores, ranks and verdicts come ready-made.
"use strict";
(() => {
  const { byId, element, fromTemplate, load, placeRange, remember } = benchstitch;
  const PAGE = 100;
  const MOST_TICKS = 5;
  const FILTERS = ["lab", "weights", "from", "to"];
  const form = byId("controls");
  const fields = [...form.elements].filter((field) => field.name && field.name !== "set");
  const headings = [...byId("board").querySelectorAll("[data-sort]")];
  const divider = byId("provisional").firstElementChild;
  let latest = 0;

  const unpack = ({ columns, rows }) => rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
  const entities = load("entities").then((all) =>
    Object.fromEntries(Object.entries(all).map(([kind, table]) => [kind, new Map(unpack(table).map((row) => [row.id, row]))])),
  );

  function fallback(name, view) {
    if (name === "show") return !view.board && view.unit === "best" ? "current" : "every";
    return form.elements[name].options?.[0].value ?? "";
  }

  /** The view in the address, with the default in place of anything that the controls do not offer. */
  function readView() {
    const address = new URLSearchParams(location.search);
    const view = { coverage: "plain", sort: address.get("sort") ?? "-value", rows: Number(address.get("rows")) || PAGE };
    for (const name of ["set", "add", "open"]) view[name] = address.getAll(name);
    for (const field of [...fields].sort((a, b) => (a.name === "show") - (b.name === "show"))) {
      const wanted = address.get(field.name);
      const offered = field.options ? [...field.options].some((option) => option.value === wanted) : wanted !== null;
      view[field.name] = offered ? wanted : fallback(field.name, view);
    }
    return view;
  }

  function change(edit, replace = false) {
    const address = new URLSearchParams(location.search);
    edit(address);
    remember(address, replace);
    show();
  }

  function toggle(name, value) {
    change((address) => (address.has(name, value) ? address.delete(name, value) : address.append(name, value)));
  }

  async function loadBoard(view, unit) {
    const known = (await entities)[unit === "models" ? "model" : "variant"];
    let board;
    if (view.board === "custom") {
      board = benchstitch.customBoard(await load("custom"), view.set, unit, (id) => known.get(id).model);
      const general = await loadBoard({ ...view, board: "" }, "variants");
      const current = new Set(general.rows.filter((row) => row.current).map((row) => row.model));
      for (const row of board.rows) row.current = current.has(known.get(row.id).model);
    } else {
      const domain = [...form.elements.board.options].find((option) => option.value === view.board).dataset.file;
      const choices = domain || unit === "models" ? "" : `-${view.coverage}-${view.estimate}`;
      const stored = await load(`boards/${domain ?? "general"}-${unit}${choices}`);
      stored.unpacked ??= unpack(stored);
      board = { ...stored, rows: stored.unpacked };
    }
    return { ...board, rows: board.rows.map((row) => ({ ...known.get(row.id), ...row })) };
  }

  function passes(row, view) {
    const words = view.q.toLowerCase().split(/\s+/).filter(Boolean);
    const text = `${row.name} ${row.id} ${row.lab}`.toLowerCase();
    return (
      // A search looks through every generation.
      (words.length ? words.every((word) => text.includes(word)) : view.show === "every" || row.current) &&
      (!view.lab || row.lab === view.lab) &&
      (!view.weights || row.weights === view.weights) &&
      (!view.from || (row.date ?? "") >= view.from) &&
      (!view.to || (row.date ?? "9") <= view.to)
    );
  }

  /** Round ticks over the rows, less the wildest provisional intervals, which would squash the rest. */
  function axisFor(rows) {
    const ends = rows.flatMap((row) => (row.benchmarks > 2 ? [row.value, row.low, row.high] : [row.value])).filter((end) => end != null);
    const [low, high] = ends.length ? [ends.reduce((a, b) => Math.min(a, b)), ends.reduce((a, b) => Math.max(a, b))] : [0, 0];
    const rough = (high - low) / MOST_TICKS || 1;
    const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
    const first = Math.floor(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 2 }, (_, at) => Number(((first + at) * step).toPrecision(10)));
  }

  function linked(template, row) {
    const item = fromTemplate(template, row);
    item.querySelector("a").href = row.href;
    item.className = row.colour;
    return item;
  }

  function drawRow(row, axis, view) {
    const drawn = linked("row-template", row);
    const range = drawn.querySelector(".range");
    drawn.dataset.id = row.id;
    drawn.dataset.value = row.value;
    drawn.classList.toggle("sibling", Boolean(row.isSibling));
    placeRange(range, row.value, row.low, row.high, axis);
    range.classList.toggle("hollow", Boolean(row.lack));
    const tags = row.marks.flatMap((word) => [element("span", { className: "tag", textContent: word }), " "]);
    drawn.querySelector('[data-field="marks"]').replaceChildren(...tags);
    const button = (name, value, textContent, state) => {
      const made = element("button", { type: "button", id: `${name}:${value}`, textContent, onclick: () => toggle(name, value), ...state });
      made.ariaLabel = `${textContent}: ${row.name}`;
      drawn.querySelector(".about").append(made);
    };
    if (row.isAdded) button("add", row.id, "remove");
    else if (row.siblings && !row.isSibling && view.unit !== "variants") {
      const open = view.open.includes(row.model);
      const noun = `${view.unit === "models" ? "variant" : "sibling"}${row.siblings > 1 ? "s" : ""}`;
      button("open", row.model, `${open ? "hide " : ""}${row.siblings} ${noun}`, { ariaExpanded: String(open) });
    }
    return drawn;
  }

  function drawControls(view) {
    for (const field of fields) if (field.value !== view[field.name]) field.value = view[field.name];
    for (const box of byId("set").elements) box.checked = view.set.includes(box.value);
    for (const field of fields.filter(({ name }) => name === "coverage" || name === "estimate")) {
      field.disabled = Boolean(view.board) || view.unit === "models";
      if (field.disabled) field.selectedIndex = 0;
    }
    byId("set").hidden = view.board !== "custom";
    if (FILTERS.some((name) => view[name])) byId("filters").open = true;
  }

  function drawSummary(board) {
    byId("verdict").textContent = board.verdict;
    byId("board-title").textContent = board.title;
    byId("notes").textContent = [board.title.endsWith("(historical)") ? "This board is historical: its newest model is over a year old." : "", ...board.notes].join(" ");
    byId("odds").hidden = !board.leaders.length;
    const leaders = board.leaders.map((id) => board.rows.find((row) => row.id === id));
    const items = leaders.map((row) => linked("leader-template", row));
    items.forEach((item, at) => item.style.setProperty("--share", `${100 * leaders[at].p_first}%`));
    byId("leaders").replaceChildren(...items);
    if (!byId("labs")) return;
    const best = new Map();
    for (const row of board.rows) if (row.rank && row.lab && !best.has(row.lab)) best.set(row.lab, row);
    byId("labs").hidden = !best.size;
    byId("best-of-lab").replaceChildren(...[...best.values()].map((row) => linked("lab-template", row)));
  }

  function drawTable(board, variants, view) {
    // A row from another board brings its score but no rank, since ranks belong to a board.
    const visitor = (row, role) => ({ ...row, rank: null, first: "", ranks: "", p_first: null, marks: row.marks.filter((word) => !word.startsWith("would")), ...role });
    const onBoard = (id) => (view.unit === "models" ? undefined : board.rows.find((row) => row.id === id));
    const added = variants.filter((row) => view.add.includes(row.id)).map((row) => ({ ...(onBoard(row.id) ?? visitor(row)), isAdded: true }));
    const matching = board.rows.filter((row) => passes(row, view) && !(view.unit !== "models" && view.add.includes(row.id)));
    const [descending, key] = [view.sort.startsWith("-"), view.sort.replace(/^-/, "")];
    const order = benchstitch.ordering((row) => row[key], descending);
    const rows = [...matching.sort(order).slice(0, view.rows), ...added].sort(order);
    const withSiblings = (row) =>
      view.open.includes(row.model) && view.unit !== "variants" && !row.isAdded
        ? [row, ...variants.filter((other) => other.model === row.model && other.href !== row.href).map((other) => visitor(other, { isSibling: true }))]
        : [row];
    const [ranked, provisional] = [rows.filter((row) => !row.lack), rows.filter((row) => row.lack)].map((part) => part.flatMap(withSiblings));
    const axis = axisFor([...ranked, ...provisional]);
    const focused = document.activeElement.id;
    byId("board").querySelector(".ticks").replaceChildren(...axis.map((tick) => element("span", { textContent: tick })));
    byId("ranked").replaceChildren(...ranked.map((row) => drawRow(row, axis, view)));
    byId("provisional").replaceChildren(divider, ...provisional.map((row) => drawRow(row, axis, view)));
    byId("provisional").hidden = !provisional.length;
    if (focused) (byId(focused) ?? byId("filters").firstElementChild).focus();
    benchstitch.markSorted(headings, headings.find((heading) => heading.dataset.sort === key), descending);
    byId("more").hidden = matching.length <= view.rows;
    const hint = view.q && view.unit === "best" ? " Thinly measured models are under Rows: Every variant." : view.show === "current" ? " Try Generation: Every model." : "";
    const absent = view.add.length - added.length ? " An added variant has no score on this board." : "";
    byId("count").textContent = (rows.length ? `Showing ${rows.length} of ${board.rows.length.toLocaleString("en")} rows.` : `No row matches.${hint}`) + absent;
  }

  async function show() {
    const [view, turn] = [readView(), ++latest];
    drawControls(view);
    byId("board").ariaBusy = "true";
    try {
      const board = await loadBoard(view, view.unit);
      const variants = view.add.length || view.open.length ? (await loadBoard(view, "variants")).rows : [];
      if (turn !== latest) return;
      drawSummary(board);
      drawTable(board, variants, view);
      byId("board").ariaBusy = "false";
    } catch (error) {
      byId("count").textContent = byId("verdict").textContent = `${error.message} The table below is not the view that you chose.`;
    }
  }

  form.addEventListener("input", ({ target: { name, value, type } }) => {
    if (name === "set") toggle(name, value);
    else if (name) {
      const typingOn = type === "search" && new URLSearchParams(location.search).has(name);
      const edit = (address) => {
        if (value === fallback(name, readView())) address.delete(name);
        else address.set(name, value);
        address.delete("rows");
      };
      change(edit, typingOn);
    }
  });
  byId("add").addEventListener("focus", async () => {
    if (byId("variants").children.length) return;
    for (const { name } of (await entities).variant.values()) byId("variants").append(element("option", { value: name }));
  });
  byId("add").addEventListener("change", async ({ target }) => {
    const typed = target.value.trim().toLowerCase();
    const found = [...(await entities).variant.values()].find(({ name, id }) => [name, id].some((each) => each.toLowerCase() === typed));
    if (found) target.value = "";
    else if (typed) byId("count").textContent = `No variant is called “${target.value}”. Choose one from the list.`;
    if (found && !readView().add.includes(found.id)) toggle("add", found.id);
  });
  byId("reset").onclick = () => change((address) => [...address.keys()].forEach((name) => address.delete(name)));
  byId("more").onclick = () => change((address) => address.set("rows", readView().rows + 5 * PAGE), true);
  for (const heading of headings) {
    benchstitch.headingButton(heading, () => {
      const key = heading.dataset.sort;
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : key !== "name";
      change((address) => address.set("sort", `${descending ? "-" : ""}${key}`));
    });
  }
  addEventListener("popstate", show);
  show();
})();
