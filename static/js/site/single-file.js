// Opens a site that is one file: unpacks its styles and scripts, and shows the page that ?page= names.
import { unpack } from "./unpack.js";

/** @type {{pages: Record<string, string>, assets: [name: string, type: string, parts: string[]][]}} */
const contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
const held = [...document.querySelectorAll("script[data-part]")];
const parts = new Map(held.map((part) => [part.getAttribute("data-part") ?? "", part.textContent]));

/** @type {Map<string, string>} */
const assets = new Map();
await Promise.all(
  contents.assets.map(async ([name, type, names]) => {
    const bytes = await unpack(names.map((part) => parts.get(part) ?? ""));
    assets.set(name, URL.createObjectURL(new Blob([bytes], { type })));
  }),
);

const html = (/** @type {string} */ page) =>
  contents.pages[page].replace(/forestlab-asset:([\w./-]+)/g, (_, name) => assets.get(name) ?? "");
const asked = new URLSearchParams(location.search).get("page") ?? "";
const page = Object.hasOwn(contents.pages, asked) ? asked : "lab";
window.forestlabFile = { address: location.href.replace(/[?#].*/, ""), parts, assets, html };

// A page writes its own link, which does not say which page it is.
for (const how of /** @type {const} */ (["pushState", "replaceState"])) {
  const write = history[how].bind(history);
  history[how] = (state, title, address) => {
    const url = new URL(address ?? "", location.href);
    if (page !== "lab") url.searchParams.set("page", page);
    write(state, title, url);
  };
}

document.open();
document.write(html(page));
document.close();
