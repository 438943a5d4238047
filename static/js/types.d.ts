// Shapes shared by all modules. Replies mirror app/schemas. This file is never served.

type Lab = import("./core/lab.js").Lab;
type Value = number | string | null;
type Scalar = Value | boolean | undefined;
/** Query or link parameters. A list repeats the name; null or undefined leaves it out. */
type Params = Record<string, Scalar | Scalar[]>;
type Child = Node | string | number | false | null | undefined | Child[];
type Rgb = [number, number, number];
type Range2 = [number, number];
type ImageFormat = "png" | "svg";

interface Setting {
  name: string;
  kind: "integer" | "number" | "choice" | "boolean" | "text" | "list";
  label: string;
  help: string;
  group: "data" | "model";
  minimum: number;
  maximum: number;
  slider_maximum: number | null;
  step: number | null;
  scale: "linear" | "log";
  choices: { value: string; label: string }[];
  methods: string[];
  unlimited: boolean;
  advanced: boolean;
  labels: Record<string, string>;
  control: boolean;
}

interface Feature {
  name: string;
  kind: "number" | "category";
  categories: string[] | null;
  range: Range2;
  has_missing: boolean;
}

interface Row {
  id: number;
  values: Value[];
  target: number;
  group: Value;
}

interface Dataset {
  id: string;
  title: string;
  description: string;
  credit: string | null;
  task: "classification" | "regression";
  n_rows: number;
  n_test_rows: number;
  target: string;
  features: Feature[];
  classes: string[] | null;
  target_range: Range2 | null;
  methods: string[];
  has_groups: boolean;
  defaults: Record<string, any> & { point: Value[]; x_feature: number; y_feature: number | null };
  seed_presets: number[];
  notes: string[];
  uploaded: boolean;
  rows: Row[];
  test_rows: Row[];
  thinned: boolean;
}

interface Plane {
  dtype?: "u1" | "u2";
  shape: number[];
  bdata: string;
}

interface Planes {
  winner: Plane | null;
  level: Plane | null;
  offset: number;
  step: number;
}

interface PackedMap extends Planes {
  x: number[];
  y: number[];
  x_feature: number;
  y_feature: number | null;
  is_slice: boolean;
}

interface TreeNode {
  node: number;
  parent: number | null;
  depth: number;
  left: number | null;
  right: number | null;
  feature: number | null;
  threshold: number | null;
  left_categories: string[] | null;
  missing: "left" | "right" | null;
  rule: string | null;
  candidates: number[] | null;
  impurity: number;
  draws: number;
  rows: number;
  class_counts: number[] | null;
  vote: number;
  stopped: string | null;
  reason: string | null;
}

interface Step {
  node: number;
  candidates: number[] | null;
  feature: number;
  threshold: number | null;
  value: Value;
  branch: "left" | "right";
  text: string;
}

interface Tree {
  tree: number;
  n_nodes: number;
  n_leaves: number;
  depth: number;
  nodes: TreeNode[];
  bootstrap_ids: number[] | null;
  oob_ids: number[] | null;
  n_draws: number;
  n_oob: number | null;
  draws: number[] | null;
}

interface TreePath {
  tree: number;
  vote: number;
  leaf: { node: number; class_counts: number[] | null; draws: number; value: number };
  path: Step[];
  nodes: TreeNode[];
}

interface Prediction {
  prediction: number;
  label: string;
  vote_counts: number[] | null;
  vote_fractions: number[] | null;
  start: number | number[] | null;
  votes: number[];
  leaf_counts: number[][] | null;
  leaf_draws: number[];
  n_leaves: number[];
  tree_weights: number[] | null;
}

/** The parts that a panel may ask for. One that nobody needs, or that is out of date, is absent. */
interface Parts {
  dataset: Dataset;
  map?: PackedMap;
  tree_map?: PackedMap;
  disagreement?: Plane;
  thumbnails?: Planes & { first: number; count: number };
  verdict?: Prediction;
  tree?: Tree;
  path?: TreePath;
}
type Part = keyof Parts;
type Frame = Snapshot;

interface Snapshot extends Parts {
  settings: Record<string, any>;
  point: Value[];
  x_feature: number;
  y_feature: number | null;
  n_trees: number;
  trees_per_round: number;
  method: string;
  imported: boolean;
  combine: "vote" | "shares" | "mean" | "sum" | "weighted_vote";
  picked: number;
}

/** Anything mounted on a lab. `update` runs on every change once there is a snapshot. */
interface Panel {
  needs?(): Part[];
  update?(snapshot: Snapshot): void;
}

interface ViewModule {
  /** One sentence on what to look for. */
  intro(snapshot: Snapshot): string;
  /** Why the view does not apply, or null when it does. */
  unavailable?(snapshot: Snapshot): string | null;
  mount(root: HTMLElement, lab: Lab): Panel;
}

interface ViewEntry {
  id: string;
  title: string;
  load(): Promise<ViewModule>;
  /** The view's own link parameters. */
  params?: string[];
}

interface Action {
  label: string;
  load(): Promise<{ open(lab: Lab): unknown }>;
  /** Runs as the page starts, for listeners such as a file drop. Returning false omits the button. */
  start?(lab: Lab): unknown;
}

/** Where a pointer is: the query moved to that spot, and the row under it. */
interface MapSpot {
  point: Value[];
  row: Row | null;
  event: PointerEvent;
}

/** Takes over pointer and keyboard input on the map. `bar` is shown above the map meanwhile. */
interface MapTool {
  bar?: HTMLElement;
  down?(spot: MapSpot): void;
  move?(spot: MapSpot): void;
  up?(spot: MapSpot): void;
  /** Return true to keep the key from moving the query. */
  key?(event: KeyboardEvent): boolean;
}

interface Wanted {
  path: string;
  params: URLSearchParams;
  /** A slow request is left to finish while this stays the same. The default is the whole URL. */
  work?: string;
}

interface TableData {
  columns: string[];
  rows: Child[][];
}

interface ChartSpec {
  traces: object[];
  layout?: Record<string, any>;
  summary: string;
  table(): TableData;
}

interface Window {
  Plotly: any;
}
