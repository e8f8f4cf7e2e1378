// Subtracts the stored samples of the two that the address names.
"use strict";
(async () => {
  const { byId, element, fromTemplate, load, placeRange, remember } = benchstitch;
  const form = byId("pair");
  const { step, entries } = await load("compare");
  const known = entries.map(([key, name, href, file, at]) => ({ key, name, href, file, at }));
  const SIDES = ["a", "b"];
  let latest = 0;

  const signed = (number) => `${number <= -0.05 ? "-" : "+"}${Math.abs(number).toFixed(1)}`;
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const chance = (share) => (share < 0.005 ? "<1%" : share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`);

  function quantile(sorted, share) {
    const at = share * (sorted.length - 1);
    return sorted[Math.floor(at)] + (sorted[Math.ceil(at)] - sorted[Math.floor(at)]) * (at % 1);
  }

  function chosen() {
    const address = new URLSearchParams(location.search);
    const a = address.get("a") ?? form.dataset.first;
    return [a, address.get("b") ?? (a === form.dataset.second || address.has("a") && a !== form.dataset.first ? form.dataset.first : form.dataset.second)];
  }

  function complain(text) {
    byId("unknown").hidden = !text;
    byId("unknown").textContent = text;
  }

  function drawShared(a, b) {
    const ofB = new Map(b.results);
    const shared = a.results.filter(([name]) => ofB.has(name)).map(([name, score]) => [name, score, ofB.get(name)]);
    shared.sort((one, other) => other[1] - other[2] - (one[1] - one[2]));
    byId("shared-count").textContent = shared.length;
    const rows = shared.map(([benchmark, first, second]) => {
      const row = fromTemplate("shared-template", { benchmark, a: percent(first), b: percent(second), difference: signed(100 * (first - second)) });
      placeRange(row.querySelector(".range"), first, Math.min(first, second), Math.max(first, second), [0, 0.5, 1]);
      return row;
    });
    byId("shared").querySelector("tbody").replaceChildren(...rows);
  }

  async function show() {
    const turn = ++latest;
    const pair = chosen().map((key) => known.find((entry) => entry.key === key));
    complain(pair.every(Boolean) ? "" : "This address names something that is not in today’s snapshot. Choose two from the lists.");
    if (!pair.every(Boolean)) return;
    const [a, b] = await Promise.all(pair.map(async (entry) => ({ ...entry, ...(await load(entry.file))[entry.at] })));
    if (turn !== latest) return;
    for (const [side, each] of Object.entries({ a, b })) {
      form.elements[side].value = each.name;
      Object.assign(byId(`name-${side}`), { textContent: each.name, href: each.href });
      byId(`eci-${side}`).textContent = each.eci.toFixed(1);
    }
    const difference = a.eci - b.eci;
    const leads = a.offsets.flatMap((offset, draw) => (offset === null || b.offsets[draw] === null ? [] : [difference + step * (offset - b.offsets[draw])]));
    leads.sort((one, other) => one - other);
    const [low, high] = [Math.min(quantile(leads, 0.05), difference), Math.max(quantile(leads, 0.95), difference)];
    byId("difference").textContent = signed(difference);
    byId("interval").textContent = leads.length ? `90%: ${signed(low)} to ${signed(high)}` : "";
    byId("odds").textContent = leads.length ? chance((leads.reduce((sum, lead) => sum + Math.sign(lead), 0) / leads.length + 1) / 2) : "–";
    byId("doubts").textContent = [a, b].filter((each) => each.doubts).map((each) => `${each.name}: ${each.doubts}`).join(" ");
    drawShared(a, b);
  }

  function choose([a, b]) {
    remember(new URLSearchParams({ a, b }));
    show();
  }

  for (const { name } of known) byId("names").append(element("option", { value: name }));
  form.addEventListener("focusin", ({ target }) => target.select?.());
  form.addEventListener("change", ({ target }) => {
    const typed = target.value.trim().toLowerCase();
    const found = known.find(({ name }) => name.toLowerCase() === typed) ?? known.find(({ key }) => key.replace(/^\w+:/, "").toLowerCase() === typed);
    if (found) choose(chosen().map((key, at) => (SIDES[at] === target.name ? found.key : key)));
    else complain(`Nothing is called “${target.value}”. Choose a name from the list.`);
  });
  byId("swap").onclick = () => choose(chosen().reverse());
  addEventListener("popstate", show);
  await show();
  form.dataset.ready = "";
})();
