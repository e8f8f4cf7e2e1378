// The slider reads a stored grid of expected scores, in thousandths.
"use strict";
(async () => {
  const { byId, fill, load, placeRange, query, remember } = benchstitch;
  byId("expected").ariaBusy = "true";
  const { levels, beside, cells } = await load("expected");
  const slider = byId("slider");
  const rows = byId("expected").querySelectorAll("tbody tr");
  const percent = (thousandths) => (thousandths / 10).toFixed(1);

  function show() {
    const at = slider.valueAsNumber;
    byId("level").textContent = slider.ariaValueText = levels[at];
    byId("beside").textContent = beside[at];
    cells[at].forEach(([expected, low, high, lowest, highest, beyond], number) => {
      const [one, mean] = rows[number].querySelectorAll(".range");
      placeRange(one, expected, lowest, highest, [0, 250, 500, 750, 1000]);
      placeRange(mean, expected, low, high, [0, 1000]);
      fill(rows[number], {
        expected: `${percent(expected)}%`,
        mean: `${percent(low)}–${percent(high)}%`,
        one: `${percent(lowest)}–${percent(highest)}%`,
        beyond: beyond ? "*" : "",
      });
    });
  }

  function readAddress() {
    const wanted = parseFloat(query().get("eci"));
    const distances = levels.map((level) => Math.abs(level - wanted));
    slider.value = Number.isFinite(wanted) ? distances.indexOf(Math.min(...distances)) : slider.defaultValue;
    show();
  }

  slider.addEventListener("input", show);
  slider.addEventListener("change", () => remember(new URLSearchParams({ eci: levels[slider.value] })));
  addEventListener("popstate", readAddress);
  readAddress();
  byId("expected").ariaBusy = "false";
})();
