// Mirrors app/schemas/accuracy.py.

type Score = number | null;
type Metric = "accuracy" | "r2";

interface Scores {
  metric: Metric;
  train: Score;
  test: Score;
  oob: Score;
  oob_unscored: number | null;
  curve: {
    n_trees: number[];
    train: Score[];
    test: Score[] | null;
    oob: Score[] | null;
    oob_rows: number[] | null;
  };
  single_trees: { on: "test" | "oob"; scores: Score[]; mean: Score } | null;
  too_few_rows: boolean;
  notes: string[];
}

interface Mistakes {
  rows: number[];
  trees: number[];
  errors: number[][];
  model_errors: number[];
  cumulative: boolean;
  thinned: boolean;
}

interface Outcome {
  threshold: number;
  hits: number;
  misses: number;
  false_alarms: number;
  correct_rejections: number;
  precision: Score;
  recall: Score;
}

interface HeldOut {
  positive: number;
  on: "test" | "oob";
  n_unscored: number;
  notes: string[];
}

interface Confusion extends HeldOut {
  n_rows: number;
  matrix: number[][];
  by_threshold: Outcome[];
}

interface Reliability extends HeldOut {
  n_rows: number[];
  predicted: number[];
  observed: number[];
  low: Score[];
  high: Score[];
}

interface Validation {
  metric: Metric;
  sweep: string;
  values: (number | null)[];
  scores: Score[];
  fold_scores: Score[][];
  train_scores: Score[];
  best: number | null;
  by_group: boolean;
  notes: string[];
}

interface Leak {
  metric: Metric;
  random_folds: Score;
  oob: Score;
  group_folds: Score;
  test: Score;
  n_groups: number;
}
