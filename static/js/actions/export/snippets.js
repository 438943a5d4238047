// A request as a shell command and as a Python program. Users' text only ever stands in a quoted literal.
import { apiUrl } from "../../core/api.js";

/** @param {string} path @param {URLSearchParams} [params] */
const address = (path, params) => new URL(apiUrl(path, params), location.href).href;

/** Within single quotes, a shell reads nothing but the next one. @param {Wanted} wanted */
export const curlLine = ({ path, params }) =>
  `curl -sSg '${address(path, params).replaceAll("'", "%27")}'`;

/** A number stands bare if Python would write it back the same. A JSON string is a Python string too. @param {string} text */
const literal = (text) =>
  /^-?(?!0\.0000)[\d.]+$/.test(text) && `${Number(text)}` === text ? text : JSON.stringify(text);

/** @param {Wanted & {shown?: string}} wanted `shown` is the Python to print */
export function pythonSnippet({ path, params, shown = "reply" }) {
  const lines = [...new Set(params.keys())].map((name) => {
    const values = params.getAll(name).map(literal);
    return `    ${JSON.stringify(name)}: ${values.length > 1 ? `[${values.join(", ")}]` : values},\n`;
  });
  return `import json
from urllib.parse import urlencode
from urllib.request import urlopen

url = ${literal(address(path))}
params = {
${lines.join("")}}
reply = json.load(urlopen(url + "?" + urlencode(params, doseq=True)))
print(${shown})
`;
}
