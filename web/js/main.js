// Joins the address bar, the connection and the screen that is showing.

import { Connection } from "./connection.js";
import { byId, confirmed, notify, setText } from "./dom.js";
import { LobbyScreen } from "./lobby.js";
import { RoomScreen } from "./room.js";
import { ROOT, becomeSecondPlayer, identityArea, remember } from "./storage.js";

/** @import { Message, Room } from "./protocol.js" */

export class App {
  connection = new Connection(
    (message) => this.#receive(message),
    () => showConnection(false),
  );
  /** @type {LobbyScreen | RoomScreen | null} */
  #screen = null;

  start() {
    window.onpopstate = () => this.#route();
    byId("home").onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.leave();
    };
    byId("rename").onclick = () => this.#rename();
    // The page's own links are relative, and its address is about to change.
    byId("home", HTMLAnchorElement).href = ROOT.href;
    setText("connection", "Connecting…");
    this.#route();
    if (this.#screen instanceof RoomScreen) this.connection.dial();
  }

  /**
   * @param {string} code
   * @param {Room} [snapshot] If the socket is already in that room.
   */
  enter(code, snapshot) {
    history.pushState(null, "", new URL(`r/${code}`, ROOT));
    this.#route(snapshot);
  }

  leave() {
    if (location.href !== ROOT.href) history.pushState(null, "", ROOT);
    this.#route();
    byId("lobby-title").focus();
  }

  /**
   * Takes a dead link out of the history, or Back would only lead to it again.
   * @param {string} why
   */
  turnAway(why) {
    history.replaceState(null, "", ROOT);
    this.leave();
    notify(why);
  }

  becomeSomeoneElse() {
    becomeSecondPlayer();
    this.connection.dial();
  }

  /** @param {Room} [snapshot] */
  #route(snapshot) {
    this.#screen?.close();
    notify("");
    const code = codeInAddress();
    this.#screen = code ? new RoomScreen(this, code, snapshot) : new LobbyScreen(this);
    // Only a new socket's `welcome` lists the player's unfinished games.
    if (!code) this.connection.dial();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "welcome") {
      showConnection(true);
      setText("rename", message.player.name);
      Object.assign(byId("rename"), { hidden: false, ariaLabel: `${message.player.name}: change your name` });
    } else if (message.type === "error") {
      notify(message.message);
    }
    this.#screen?.receive(message);
  }

  async #rename() {
    const field = byId("name", HTMLInputElement);
    field.value = byId("rename").textContent ?? "";
    if (!(await confirmed("name-dialog"))) return;
    remember("name", field.value, identityArea());
    this.connection.dial();
  }
}

/** As the server spells it, however it was typed. */
function codeInAddress() {
  const typed = decodeURIComponent(location.pathname.slice(`${ROOT.pathname}r/`.length));
  return typed.toUpperCase().replace(/[-\s]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1");
}

/** @param {boolean} up */
function showConnection(up) {
  setText("connection", up ? "Connected" : "Reconnecting…");
  byId("connection").classList.toggle("down", !up);
}

new App().start();
