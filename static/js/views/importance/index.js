// What the model leans on: two measures, and the features that its trees ask about first.
import { pagedView } from "../pages.js";
import { beeswarm } from "../why/beeswarm.js";
import { measures } from "./measures.js";
import { roots } from "./roots.js";

export const { intro, mount } = pagedView("chart", [measures, beeswarm, roots]);
