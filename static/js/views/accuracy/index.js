// How often the model is right on rows that it has not seen, and how it goes wrong.
import { pagedView } from "../pages.js";
import { decisions } from "./decisions.js";
import { mistakes } from "./mistakes.js";
import { scores } from "./scores.js";
import { leak, tuning } from "./validation.js";

export const { intro, mount } = pagedView("check", [scores, mistakes, decisions, tuning, leak]);
