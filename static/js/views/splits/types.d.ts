// Mirrors app/schemas/splits.py.

interface Cut {
  feature: number;
  threshold: number;
  gain: number;
  rule: string;
}

interface FeatureGains {
  feature: number;
  candidate: boolean | null;
  thresholds: number[];
  gains: number[];
  allowed: boolean[];
  missing_left: boolean[] | null;
  categories: (string | null)[] | null;
  n_cuts: number;
  best: Cut | null;
  values: (number | null)[];
}

interface Splits {
  tree: number;
  n_nodes: number;
  node: TreeNode;
  criterion: "gini" | "squared_error";
  features: FeatureGains[];
  winner: Cut | null;
  best: Cut | null;
  excluded: Cut | null;
  rows: { ids: number[]; draws: number[]; weights: number[]; targets: number[] };
  n_rows: number;
  notes: string[];
}

interface SplitSide {
  rows: number;
  draws: number;
  weight: number;
  class_counts: number[] | null;
  mean: number | null;
  impurity: number;
}

interface Trial {
  whole: SplitSide;
  left: SplitSide;
  right: SplitSide;
  gain: number;
  allowed: boolean;
  rule: string;
}
