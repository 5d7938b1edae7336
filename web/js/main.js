// Joins the address bar, the connection and the screen that is showing.

import { Connection } from "./connection.js";
import { byId, notify, setText } from "./dom.js";
import { IdentityControls } from "./identity.js";
import { LobbyScreen } from "./lobby.js";
import { PlayerScreen } from "./player.js";
import { RoomScreen } from "./room.js";
import { ROOT, becomeSecondPlayer } from "./storage.js";

/** @import { Message, Room } from "./protocol.js" */

export class App {
  connection = new Connection(
    (message) => this.#receive(message),
    () => showConnection(false),
  );
  #identity = new IdentityControls(this);
  /** @type {LobbyScreen | RoomScreen | PlayerScreen | null} */
  #screen = null;

  start() {
    window.onpopstate = () => this.#route();
    document.onclick = (event) => {
      const link = event.target instanceof Element && event.target.closest("a");
      if (!link || link.download || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(link.href);
    };
    // The page's own links are relative, and its address is about to change.
    for (const id of ["home", "first-game"]) byId(id, HTMLAnchorElement).href = ROOT.href;
    setText("connection", "Connecting…");
    this.#route();
    if (!(this.#screen instanceof LobbyScreen)) this.connection.dial();
  }

  /**
   * @param {string} href
   * @param {Room} [snapshot] If that is a room, and the socket is already in it.
   */
  go(href, snapshot) {
    if (location.href !== href) history.pushState(null, "", href);
    this.#route(snapshot);
    window.scrollTo(0, 0);
    if (this.#screen instanceof LobbyScreen) byId("lobby-title").focus();
  }

  /**
   * @param {string} code
   * @param {Room} [snapshot]
   */
  enter(code, snapshot) {
    this.go(new URL(`r/${code}`, ROOT).href, snapshot);
  }

  leave() {
    this.go(ROOT.href);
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

  /**
   * A pairing can beat the `cancel` that leaving the lobby sent.
   * @param {Room} room
   */
  offerPairing({ room, you, abort_in_ms }) {
    const goThere = { label: "Go to your game", run: () => this.enter(room) };
    if (you && abort_in_ms) notify("You have an opponent.", goThere);
  }

  becomeSomeoneElse() {
    becomeSecondPlayer();
    this.connection.dial();
  }

  /** @param {Room} [snapshot] */
  #route(snapshot) {
    this.#screen?.close();
    notify("");
    const [kind, name] = location.pathname.slice(ROOT.pathname.length).split("/");
    if (kind === "r") {
      this.#screen = new RoomScreen(this, canonical(name), snapshot);
    } else if (kind === "p") {
      this.#screen = new PlayerScreen(this, name.toLowerCase());
    } else {
      this.#screen = new LobbyScreen(this);
      // Only a new socket's `welcome` lists the player's unfinished games.
      this.connection.dial();
    }
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "welcome") showConnection(true);
    else if (message.type === "error") notify(message.message);
    this.#identity.receive(message);
    this.#screen?.receive(message);
  }
}

/**
 * A room's code as the server spells it.
 * @param {string} typed
 */
function canonical(typed) {
  const code = decodeURIComponent(typed).toUpperCase();
  return code.replace(/[-\s]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1");
}

/** @param {boolean} up */
function showConnection(up) {
  setText("connection", up ? "Connected" : "Reconnecting…");
  byId("connection").className = up ? "up" : "down";
}

new App().start();
