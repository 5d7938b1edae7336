// The server's HTTP API.

import { ROOT } from "./storage.js";

/** @import { Refusal } from "./protocol.js" */

const ATTEMPTS = 3;
const LONGEST_WAIT_S = 5;

/** @type {Refusal} */
export const OFFLINE = {
  type: "error",
  code: "offline",
  message: "There is no connection to the server just now.",
};

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Resolves to the answer or to why there is none, and waits out a server that is briefly busy.
 * @template T
 * @param {string} path Under `api/`.
 * @param {string} [token]
 * @returns {Promise<T | Refusal>}
 */
export async function get(path, token) {
  try {
    for (let attempt = 1; ; attempt++) {
      const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
      const response = await fetch(new URL(`api/${path}`, ROOT), { headers });
      const wait = Number(response.headers.get("Retry-After"));
      if (!wait || wait > LONGEST_WAIT_S || attempt === ATTEMPTS) return await response.json();
      await pause(wait * 1000);
    }
  } catch {
    return OFFLINE;
  }
}
