import { request } from "../../core/api.js";
import { withParams } from "../../core/link.js";

/**
 * Post a file with its form.
 * @param {string} path
 * @param {File} file
 * @param {Params} fields
 * @param {(share: number) => void} onSent
 * @param {AbortSignal} signal
 */
export function send(path, file, fields, onSent, signal) {
  const body = new FormData();
  for (const [name, value] of withParams(fields)) body.append(name, value);
  body.append("file", file);
  return request(path, undefined, { method: "POST", body, signal, onSent });
}
