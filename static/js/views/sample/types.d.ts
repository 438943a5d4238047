// Mirrors app/schemas/sample.py.

interface BaggedRow {
  id: number;
  target: number;
  n_trees: number;
  prediction: number | null;
  vote_counts: number[] | null;
}

interface LeftOut {
  by_tree: number[];
  mean: number;
  n_draws: number;
  expected: number;
  limit: number;
  curve_rows: number[];
  curve: number[];
}

interface Sample {
  trees: number[];
  rows: BaggedRow[];
  draws: number[][];
  votes: number[][];
  left_out: LeftOut;
}
