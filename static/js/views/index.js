// The tabs, in order. A view is a folder named by its id, with index.js and style.css, and one entry here.

/** @type {ViewEntry[]} */
export const VIEWS = [
  { id: "tree", title: "Tree", load: () => import("./tree/index.js") },
  { id: "splits", title: "Splits", load: () => import("./splits/index.js"), params: ["cut"] },
  { id: "sample", title: "Sample", load: () => import("./sample/index.js") },
  {
    id: "accuracy",
    title: "Accuracy",
    load: () => import("./accuracy/index.js"),
    params: ["check", "positive", "threshold", "sweep"],
  },
  { id: "variance", title: "Variance", load: () => import("./variance/index.js"), params: ["rho"] },
  {
    id: "importance",
    title: "Importance",
    load: () => import("./importance/index.js"),
    params: ["scored_on", "repeats"],
  },
  { id: "rounds", title: "Rounds", load: () => import("./rounds/index.js"), params: ["beside"] },
  { id: "compare", title: "Compare", load: () => import("./compare/index.js") },
  { id: "data", title: "Data", load: () => import("./data/index.js") },
];
