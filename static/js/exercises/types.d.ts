/** As forest_core/exercises/sheet.py describes them. */
interface Question {
  text: string;
  form: "number" | "one" | "several";
  answer: number | string | string[];
  key: string;
  tolerance: number;
  choices: string[];
}

interface Exercise {
  title: string;
  prompt: string;
  tables: { caption: string; columns: string[]; rows: (string | number)[][] }[];
  tree: { depth: number; answer: string | null; text: string }[];
  questions: Question[];
  steps: { text: string; lines: string[] }[];
  lab: Params;
}
