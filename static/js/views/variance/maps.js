// Where the error lies: variance and squared bias, of one tree and of the whole model.
import { createSmallMap, sliceParams } from "../../maps/small.js";
import { h, setText, show } from "../../ui/dom.js";
import { number, plural } from "../../ui/format.js";

const PARTS = /** @type {const} */ ([
  ["variance", "Variance"],
  ["squared_bias", "Squared bias"],
]);

/** @param {Lab} lab */
export function createErrorMaps(lab) {
  const cards = PARTS.flatMap(([part, name]) =>
    ["one tree", "the model"].map((who, at) => {
      const heading = h("p", { class: "note" }, name);
      return { part, name, at, heading, map: createSmallMap(lab, `${name} of ${who}`, heading) };
    }),
  );
  const caption = h("p", { class: "note story" });
  const maps = h(
    "div",
    { class: "four-maps" },
    cards.map(({ map }) => map.element),
  );
  const element = h("div", {}, h("h3", {}, "Where the error comes from"), caption, maps);

  /** @param {Reply<"variance/maps">} reply @param {Snapshot} snapshot */
  function draw({ models, caption: words }, { dataset, capabilities }) {
    const unit = capabilities.has_rounds ? "round" : "tree";
    for (const { part, name, at, map, heading } of cards) {
      const found = models[at]?.[part];
      show(map.element, found);
      if (!found) continue;
      setText(
        heading,
        `${name}, ${plural(models[at].n_trees, unit)}: mean\xa0≈\xa0${number(found.mean, 2)}`,
      );
      const top = Math.max(...models.map((model) => model[part]?.highest ?? 0)) || 1;
      map.draw({
        dataset: { ...dataset, rows: [], classes: null, target: name, target_range: [0, top] },
        map: found.map,
      });
    }
    setText(caption, words);
  }
  lab.subscribe(
    element,
    (snapshot) =>
      lab.ask("variance/maps", {
        ...sliceParams(snapshot),
        resolution: null,
        sets: lab.integer("sets"),
      }),
    draw,
  );
  return element;
}
