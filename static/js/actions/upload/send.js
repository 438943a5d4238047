import { track } from "../../core/activity.js";
import { ApiError, apiUrl } from "../../core/api.js";
import { withParams } from "../../core/link.js";

/**
 * Post a file with its form. Unlike fetch, XMLHttpRequest tells how much has gone.
 * @param {string} path
 * @param {File} file
 * @param {Params} fields
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export function send(path, file, fields, onProgress, signal) {
  const [form, post] = [new FormData(), new XMLHttpRequest()];
  for (const [name, value] of withParams(fields)) form.append(name, value);
  form.append("file", file);
  post.open("POST", apiUrl(path));
  post.responseType = "json";
  post.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  signal.addEventListener("abort", () => post.abort());
  return track(
    new Promise((resolve, reject) => {
      post.onloadend = () => {
        const { status, response } = post;
        const silence = status
          ? `The server refused the file (${status}).`
          : "The file could not be sent. Check the connection, and choose it again.";
        if (status >= 200 && status < 300 && response) resolve(response);
        else reject(new ApiError(response?.detail ?? silence, status, response?.field));
      };
      post.send(form);
    }),
  );
}
