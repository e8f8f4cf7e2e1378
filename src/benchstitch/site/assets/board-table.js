// Filters, sorts and draws a board. Scores, ranks and verdicts come ready-made.
"use strict";
benchstitch.drawBoard = (() => {
  const { byId, closest, element, fromTemplate, markSorted, ordering, placeRange } = benchstitch;
  const steps = JSON.parse(byId("board").dataset.steps);
  const headings = [...byId("board").querySelectorAll("[data-sort]")];
  const divider = byId("provisional").firstElementChild;

  function filterFor(view) {
    // A search looks through every generation, as does a filter for which no line-up was chosen.
    const everyone = view.show === "every" || view.q || view.lab || view.from || view.to;
    return (row) =>
      (everyone || row.current) &&
      (!view.lab || row.lab === view.lab) &&
      (!view.weights || row.weights === view.weights) &&
      (!view.from || (row.date ?? "") >= view.from) &&
      (!view.to || (row.date ?? "9") <= view.to);
  }

  /** Ticks over the rows that are shown. Python says which intervals to leave out, and which step suits a range. */
  function axisFor(rows) {
    const endsOf = (row) => (row.wild ? [row.value] : [row.value, row.low, row.high]);
    const ends = rows.flatMap(endsOf).filter((end) => end != null).sort((a, b) => a - b);
    if (!ends.length) return [];
    const range = ends.at(-1) - ends[0];
    const [step] = range ? steps.find(([, widest]) => range <= widest) ?? steps.at(-1) : [1];
    const [first, last] = [Math.floor(ends[0] / step), Math.floor(ends.at(-1) / step) + 1];
    return Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(10)));
  }

  function linked(template, row) {
    const item = fromTemplate(template, row);
    item.querySelector("a").href = row.href;
    item.className = row.colour;
    return item;
  }

  /** A button that puts `name=value` into the address, or takes it out. */
  function toggler(name, value, textContent, row) {
    const ariaLabel = `${textContent}: ${row.name}`;
    return element("button", { type: "button", id: `${name}:${value}`, name, value, textContent, ariaLabel });
  }

  function buttonsOf(row, view) {
    if (row.isAdded) return [toggler("add", row.id, "remove", row)];
    if (!row.siblings || row.isSibling || view.unit === "variants") return [];
    const open = view.open.includes(row.model);
    const noun = `${view.unit === "models" ? "variant" : "other effort"}${row.siblings > 1 ? "s" : ""}`;
    const button = toggler("open", row.model, `${open ? "hide " : ""}${row.siblings} ${noun}`, row);
    return [Object.assign(button, { ariaExpanded: String(open) })];
  }

  function drawRow(row, axis, view) {
    const drawn = linked("row-template", row);
    const range = drawn.querySelector(".range");
    Object.assign(drawn.dataset, { id: row.id, value: row.value });
    drawn.classList.toggle("sibling", Boolean(row.isSibling));
    placeRange(range, row.value, row.low, row.high, axis);
    range.classList.toggle("hollow", Boolean(row.lack));
    const tags = row.marks.flatMap((word) => [element("span", { className: "tag", textContent: word }), " "]);
    drawn.querySelector('[data-field="marks"]').replaceChildren(...tags);
    drawn.querySelector(".about").append(...buttonsOf(row, view));
    return drawn;
  }

  function drawLabs(board) {
    const best = new Map();
    for (const row of board.rows) if (row.rank && row.lab && !best.has(row.lab)) best.set(row.lab, row);
    byId("labs").hidden = !best.size;
    byId("best-of-lab").replaceChildren(...[...best.values()].map((row) => linked("lab-template", row)));
  }

  /** A row from another board brings its score but no rank, since ranks belong to a board. */
  function visitor(row) {
    const marks = row.marks.filter((word) => !word.startsWith("would"));
    return { ...row, rank: null, first: "", p_first: null, marks };
  }

  function addedRows(board, variants, view) {
    const onBoard = (id) => (view.unit === "models" ? undefined : board.rows.find((row) => row.id === id));
    const wanted = variants.filter((row) => view.add.includes(row.id));
    return wanted.map((row) => ({ ...(onBoard(row.id) ?? visitor(row)), isAdded: true }));
  }

  function withSiblings(row, variants, view) {
    if (!view.open.includes(row.model) || view.unit === "variants" || row.isAdded) return [row];
    const siblings = variants.filter((other) => other.model === row.model && other.href !== row.href);
    return [row, ...siblings.map((other) => ({ ...visitor(other), isSibling: true }))];
  }

  /** A search also finds the variants of models that have no row of their own here, or none that matches. */
  function found(board, variants, view) {
    const words = (row) => `${row.id} ${row.lab}`;
    const models = new Set(closest(view.q, board.rows, words).map((row) => row.model));
    const others = view.unit === "variants" ? [] : variants.filter((row) => !models.has(row.model)).map(visitor);
    return closest(view.q, [...board.rows, ...others], words);
  }

  function jump(first, last, view) {
    const row = byId("jump-template").content.firstElementChild.cloneNode(true);
    row.querySelector('[data-field="ranks"]').textContent = first < last ? `Ranks ${first} to ${last}` : `Rank ${first}`;
    if (benchstitch.boardAddress.FILTERS.some((name) => view[name])) {
      row.querySelector('[data-field="why"]').textContent = "hidden by your filter";
    }
    return row;
  }

  function drawRows(ranked, provisional, view, ranks) {
    const axis = axisFor([...ranked, ...provisional]);
    const focused = document.activeElement.id;
    const ticks = axis.map((textContent) => element("span", { textContent }));
    let next = 1;
    const withJump = (row) => {
      const skipped = ranks.filter((rank) => next <= rank && rank < row.rank);
      if (row.rank) next = row.rank + 1;
      return [...(skipped.length ? [jump(skipped[0], skipped.at(-1), view)] : []), drawRow(row, axis, view)];
    };
    byId("board").querySelector(".ticks").replaceChildren(...ticks);
    byId("ranked").replaceChildren(...ranked.flatMap(withJump));
    byId("provisional").replaceChildren(divider, ...provisional.map((row) => drawRow(row, axis, view)));
    byId("provisional").hidden = !provisional.length;
    // The button that had the focus was drawn anew, or has gone.
    if (focused) (byId(focused) ?? byId("filters").firstElementChild).focus();
  }

  function countText(shown, board, view) {
    if (shown && view.q) return "The closest match is first.";
    if (shown) return `Showing ${shown.toLocaleString("en")} of ${board.rows.length.toLocaleString("en")} rows.`;
    if (!board.rows.length) return "This board has no rows.";
    return view.board ? "No row matches. This board lists only models that were tested on its benchmarks." : "No row matches.";
  }

  function drawTable(board, variants, view) {
    const { key, descending } = view.sort;
    const [passes, order] = [filterFor(view), ordering((row) => row[key], descending)];
    const [added, byCloseness] = [addedRows(board, variants, view), view.q && !view.isSorted];
    // Rows are cut in the order in which they are drawn, so that more are only ever added below.
    const asDrawn = byCloseness ? () => 0 : (a, b) => Boolean(a.lack) - Boolean(b.lack) || order(a, b);
    const candidates = view.q ? found(board, variants, view) : board.rows;
    const matching = candidates.filter((row) => passes(row) && !added.some(({ href }) => href === row.href));
    const rows = [...matching.sort(asDrawn).slice(0, view.rows), ...added].sort(asDrawn);
    const opened = (test) => rows.filter(test).flatMap((row) => withSiblings(row, variants, view));
    const isApart = (row) => row.lack && !byCloseness;
    const ranks = key === "value" && descending && !view.q ? board.rows.map((row) => row.rank).filter(Boolean) : [];
    drawRows(opened((row) => !isApart(row)), opened(isApart), view, ranks);
    markSorted(headings, !byCloseness && headings.find((heading) => heading.dataset.sort === key), descending);
    byId("more").hidden = matching.length <= view.rows;
    const absent = view.add.length > added.length ? " An added variant has no score on this board." : "";
    byId("count").textContent = countText(rows.length, board, view) + absent;
  }

  /** The verdict and the odds are about the rows asked for, or else say that they are not. */
  function filtered(board, view) {
    const active = benchstitch.boardAddress.FILTERS.filter((name) => view[name]);
    if (!active.length || view.board === "custom") return board;
    const ready = active.length === 1 && view.show === "current" && !view.q && board.byWeights[view.weights];
    if (!ready) return { ...board, verdict: "The filters hide rows. Ranks and chances are the whole board’s." };
    const first = new Map(ready.first);
    const rows = board.rows.map((row) => ({ ...row, current: first.has(row.id), first: first.get(row.id) ?? "" }));
    return { ...board, verdict: ready.verdict, download: ready.download, rows };
  }

  /** `variants` is the same board with every variant, for searches, added rows and other efforts. */
  return (whole, variants, view) => {
    const board = filtered(whole, view);
    if (byId("verdict").textContent !== board.verdict) byId("verdict").textContent = board.verdict;
    byId("board-title").textContent = board.title;
    byId("notes").textContent = board.notes.join(" ");
    Object.assign(byId("download"), { href: board.download ?? "", hidden: !board.download });
    byId("board").classList.toggle("points-only", view.board === "custom");
    if (byId("labs")) drawLabs(board);
    drawTable(board, variants, view);
  };
})();
