// The bar at the top of the lesson: which chapter is being read, and how far the reader has come.
import { setText, show } from "../ui/dom.js";
import { clamp } from "../ui/format.js";

/** The reader's eye is taken to be this far down the window. */
const READING_LINE = 0.35;

export function followReading() {
  const [place] = document.querySelectorAll(".place");
  const [number, title] = place.querySelectorAll("a > span");
  const [chapters, bars] = [
    [...document.querySelectorAll(".chapter")],
    place.querySelectorAll("i"),
  ];

  function update() {
    const shares = chapters.map((chapter) => {
      const { top, height } = chapter.getBoundingClientRect();
      return clamp((READING_LINE * innerHeight - top) / height, 0, 1);
    });
    bars.forEach((bar, at) => bar.style.setProperty("--read", `${100 * shares[at]}%`));
    const at = shares.findLastIndex((share) => share > 0);
    show(place, at >= 0);
    setText(number, `Chapter ${at + 1} of ${chapters.length}`);
    setText(title, chapters[at]?.getAttribute("data-title") ?? "");
  }
  for (const event of ["scroll", "resize"]) addEventListener(event, update, { passive: true });
  update();
}
