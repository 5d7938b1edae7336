// A connection that outlives its sockets: it comes back by itself, as the same player.

import { OFFLINE } from "./api.js";
import { isNameless } from "./names.js";
import { ROOT, identityArea, recall, remember, rememberName } from "./storage.js";

/** @import { Message, Refusal, Request, Welcome } from "./protocol.js" */

const PING_EVERY_MS = 15_000;
const ANSWER_WITHIN_MS = 8_000;
/** A phone that wakes has usually lost its socket, and its owner is looking. */
const ANSWER_ON_WAKING_MS = 2_000;
/** Well inside the time for which clocks stand after a restart. */
const LONGEST_WAIT_MS = 4_000;

export class Connection {
  /** @type {Welcome | null} The present socket's, once it has one. */
  welcome = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (refusal: Refusal | null) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  #onMessage;
  #onLoss;

  /**
   * @param {(message: Message) => void} onMessage
   * @param {() => void} onLoss
   */
  constructor(onMessage, onLoss) {
    this.#onMessage = onMessage;
    this.#onLoss = onLoss;
    const wake = () => {
      if (document.hidden) return;
      if (this.welcome) this.#ping(ANSWER_ON_WAKING_MS);
      else if (!this.#socket) this.dial();
    };
    document.addEventListener("visibilitychange", wake);
    window.addEventListener("online", wake);
    // Another tab may have become someone else, or changed the name.
    window.addEventListener("storage", () => {
      const token = recall("token", identityArea());
      if (this.welcome && token && token !== this.welcome.token) this.dial();
      else this.#useChosenName();
    });
  }

  /** Opens a new socket, in place of any other. That leaves every room, and ends a seek. */
  dial() {
    this.#hangUp();
    // A name in a `hello` would undo a rename that was made on another device.
    const socket = (this.#socket = openSocket(() => ({ token: recall("token", identityArea()) || null })));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry();
    this.#after(ANSWER_WITHIN_MS, () => this.#retry());
  }

  /**
   * Resolves to null once the request has taken effect, and otherwise to why not.
   * @param {Request} request
   * @returns {Promise<Refusal | null>}
   */
  ask(request) {
    if (!this.welcome) return Promise.resolve(OFFLINE);
    const id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ ...request, id }));
    this.#after(ANSWER_WITHIN_MS, () => this.#retry());
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** @param {Message} message */
  #receive(message) {
    this.#after(PING_EVERY_MS, () => this.#ping(ANSWER_WITHIN_MS));
    if (!this.welcome) {
      this.#greeted(message);
    } else if ((message.type === "ok" || message.type === "error") && message.id) {
      this.#waiting.get(message.id)?.(message.type === "error" ? message : null);
      this.#waiting.delete(message.id);
    } else {
      if (message.type === "renamed") this.welcome.player = message.player;
      this.#onMessage(message);
    }
  }

  /** @param {Message} message */
  #greeted(message) {
    const area = identityArea();
    if (message.type === "welcome") {
      // Two tabs that open at once must end up as one player.
      if (![message.token, ""].includes(recall("token", area))) return this.dial();
      remember("token", message.token, area);
      this.welcome = message;
      this.#failures = 0;
      // The server keeps no name for a player who has yet to take a seat.
      if (isNameless(message.player)) this.#useChosenName();
      else rememberName(message.player.name);
      return this.#onMessage(message);
    }
    if (message.type === "error" && message.code === "bad_token") {
      remember("token", "", area);
      this.#onMessage(message);
    }
    this.#retry();
  }

  #useChosenName() {
    const name = recall("name", identityArea());
    if (name && name !== this.welcome?.player.name) this.ask({ type: "rename", name });
  }

  /** @param {number} patience */
  #ping(patience) {
    this.#socket?.send(JSON.stringify({ type: "ping" }));
    this.#after(patience, () => this.#retry());
  }

  #retry() {
    this.#hangUp();
    const wait = Math.min(200 * 2 ** this.#failures++, LONGEST_WAIT_MS);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.dial());
    this.#onLoss();
  }

  #hangUp() {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = this.welcome = null;
    this.#waiting.forEach((resolve) => resolve(OFFLINE));
    this.#waiting.clear();
  }

  /**
   * There is one timer, for whatever comes next.
   * @param {number} wait
   * @param {() => void} action
   */
  #after(wait, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, wait);
  }
}

/**
 * Trades a transfer code for a token. It has a socket of its own, so a wrong code disturbs nothing.
 * @param {string} code
 * @returns {Promise<Welcome | Refusal>}
 */
export function redeem(code) {
  const socket = openSocket(() => ({ code }));
  return new Promise((resolve) => {
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
    socket.onclose = () => resolve(OFFLINE);
    setTimeout(() => resolve(OFFLINE), ANSWER_WITHIN_MS);
  }).finally(() => socket.close());
}

/** @param {() => object} credentials Read at the last moment, when another tab may have got some. */
function openSocket(credentials) {
  const url = new URL("ws", ROOT);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, ...credentials() }));
  return socket;
}
