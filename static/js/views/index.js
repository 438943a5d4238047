// The tabs, in order. A view is one module and one line here.

/** @type {ViewEntry[]} */
export const VIEWS = [
  { id: "tree", title: "Tree", load: () => import("./tree/index.js") },
  { id: "data", title: "Data", load: () => import("./data.js") },
];
