// The tabs, in order. A view is a folder named by its id, with index.js and style.css, and one entry here.
import { anything, oneOf, wholeNumber } from "../core/link-rules.js";

/** @type {ViewEntry[]} */
export const VIEWS = [
  { id: "tree", title: "Tree", load: () => import("./tree/index.js") },
  {
    id: "splits",
    title: "Splits",
    load: () => import("./splits/index.js"),
    params: { cut: anything },
  },
  { id: "sample", title: "Sample", load: () => import("./sample/index.js") },
  {
    id: "accuracy",
    title: "Accuracy",
    load: () => import("./accuracy/index.js"),
    params: {
      check: oneOf("scores", "decisions", "tuning", "leak"),
      positive: wholeNumber(0),
      threshold: anything,
      sweep: oneOf("max_depth", "min_samples_leaf", "max_features"),
    },
  },
  {
    id: "variance",
    title: "Variance",
    load: () => import("./variance/index.js"),
    params: { rho: anything, sets: wholeNumber(2) },
  },
  {
    id: "importance",
    title: "Importance",
    load: () => import("./importance/index.js"),
    params: { scored_on: oneOf("test", "oob", "train"), repeats: wholeNumber(1, 100) },
  },
  {
    id: "rounds",
    title: "Rounds",
    load: () => import("./rounds/index.js"),
    params: { beside: oneOf("true", "false") },
  },
  { id: "compare", title: "Compare", load: () => import("./compare/index.js") },
  { id: "data", title: "Data", load: () => import("./data/index.js") },
];
