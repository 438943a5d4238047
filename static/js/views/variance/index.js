// Why averaging helps: the formula, the same thing measured, and where the error lies.
import { pagedView } from "../pages.js";
import { bias } from "./bias.js";
import { formula } from "./formula.js";
import { measured } from "./measured.js";

export const { intro, mount } = pagedView("chart", [formula, measured, bias]);
