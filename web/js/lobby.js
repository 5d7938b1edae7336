// The first screen: starting a game, and what others are doing.

import { Board } from "./board.js";
import { announce, byId, make, notify, refill, setText } from "./dom.js";
import { loadLeaderboard } from "./leaderboard.js";
import { nameLink, rating } from "./names.js";
import { replay } from "./rules.js";
import { recall, remember } from "./storage.js";
import * as words from "./words.js";

/** @import { App } from "./main.js" */
/** @import { At, Listing, Message, Seat, Shape, Terms } from "./protocol.js" */

const OFFER_COMPUTER_AFTER_MS = 10_000;
const RATED_VARIANTS = ["ultimate", "ultimate:count", "gomoku"];
/** For whoever asks for a rated game without choosing a clock. */
const RATED_CLOCK = "5+3";

/** @type {(id: string) => string} */
const chosen = (id) => byId(id, HTMLSelectElement).value;

export class LobbyScreen {
  /** @type {Terms | null} Sought again after a reconnect. */
  #seeking = null;
  /** @type {Listing | null} */
  #listing = null;
  #offerTimer = 0;
  #creating = false;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    document.title = "Ninefold";
    for (const id of ["variant", "clock", "side", "level"]) {
      const select = byId(id, HTMLSelectElement);
      select.value = recall(id) || select.value;
      select.onchange = () => {
        remember(id, select.value);
        if (!chosen("clock")) remember("rated", "");
        this.#draw();
      };
    }
    const rated = byId("rated", HTMLInputElement);
    rated.onchange = () => {
      remember("rated", rated.checked ? "yes" : "");
      if (rated.checked) remember("clock", (byId("clock", HTMLSelectElement).value ||= RATED_CLOCK));
      this.#draw();
    };
    byId("terms").onsubmit = (event) => {
      event.preventDefault();
      this.#seek(chosenTerms());
    };
    byId("invite").onclick = () => this.#create(chosenTerms(), null);
    byId("computer").onclick = () => this.#create(chosenTerms(), Number(chosen("level")));
    byId("cancel").onclick = () => this.#cancel();
    byId("seek-computer").onclick = async () => {
      const terms = this.#seeking;
      if (terms && (await this.#cancel())) this.#create(terms, Number(chosen("level")));
    };
    drawLesson();
    this.#draw();
    byId("lobby").hidden = false;
  }

  close() {
    if (this.#seeking) this.#cancel();
    byId("lobby").hidden = true;
    // A `list` that does not follow ends the following.
    this.#app.connection.ask({ type: "list" });
  }

  /** @param {Message} message */
  receive(message) {
    switch (message.type) {
      case "welcome":
        this.#app.connection.ask({ type: "list", follow: true });
        loadLeaderboard(message.player.id);
        if (this.#seeking) this.#seek(this.#seeking);
        break;
      case "lobby":
        this.#listing = message;
        break;
      case "seeking":
        if (this.#seeking) this.#seeking = { ...this.#seeking, variant: message.variant };
        break;
      case "room":
        this.#setSeeking(null);
        return this.#app.enter(message.room, message);
      case "cancelled":
        return this.#cancelled(message.reason);
      case "error":
        return this.#setSeeking(null);
    }
    this.#draw();
  }

  /** @param {Terms} terms */
  async #seek(terms) {
    notify("");
    this.#setSeeking(terms);
    const refusal = await this.#app.connection.ask({ type: "seek", ...terms });
    if (!refusal || refusal.code === "offline") return;
    // That room is an earlier pairing, in which this player has yet to move.
    if (refusal.room) return this.#app.enter(refusal.room);
    this.#setSeeking(null);
    notify(refusal.message);
  }

  /** Resolves to false if a pairing came first. */
  async #cancel() {
    this.#setSeeking(null);
    return (await this.#app.connection.ask({ type: "cancel" }))?.code !== "not_seeking";
  }

  /** @param {string} [reason] */
  #cancelled(reason) {
    const terms = this.#seeking;
    if (!terms || !reason) return;
    this.#setSeeking(null);
    if (reason !== "replaced") return this.#app.connection.dial();
    const run = () => {
      this.#setSeeking(terms);
      this.#app.becomeSomeoneElse();
    };
    const text =
      "You asked for a game in another tab. Both tabs are the same player, and nobody is paired with themselves.";
    notify(text, { label: "Be a second player here", run });
  }

  /**
   * @param {Terms} terms
   * @param {number | null} computer
   */
  async #create({ variant, clock }, computer) {
    if (this.#creating) return;
    this.#creating = true;
    const refusal = await this.#app.connection.ask({
      type: "create",
      variant,
      clock,
      computer,
      side: chosen("side"),
    });
    this.#creating = false;
    if (refusal) notify(refusal.message);
  }

  /** @param {Terms | null} terms */
  #setSeeking(terms) {
    const changed = !terms !== !this.#seeking;
    this.#seeking = terms;
    this.#draw();
    if (!changed) return;
    clearTimeout(this.#offerTimer);
    byId("seek-computer").hidden = true;
    if (terms) this.#offerTimer = setTimeout(offerComputer, OFFER_COMPUTER_AFTER_MS);
    byId(terms ? "cancel" : "play").focus();
  }

  #draw() {
    const seeking = this.#seeking;
    byId("custom-field").hidden = chosen("variant") !== "";
    const { rated = false } = chosenTerms();
    byId("rated-field").hidden = !RATED_VARIANTS.includes(chosen("variant"));
    byId("rated", HTMLInputElement).checked = rated;
    setText("play", rated ? "Play a rated game" : "Play now");
    byId("terms").hidden = !!seeking;
    byId("seeking").hidden = !seeking;
    setText("seeking-text", seeking ? `Waiting for an opponent: ${words.terms(seeking)}…` : "");

    const own = this.#app.connection.welcome?.rooms ?? [];
    byId("own").hidden = !own.length;
    fill("own-games", own, ({ room, variant, you, status }) => {
      const detail = status === "waiting" ? "Your invitation is open" : `You are ${words.letter(you)}`;
      return row([`${words.title(variant)}, ${room}`], detail, "Resume", () => this.#app.enter(room));
    });

    const { online = 0, seeks = [], rooms = [] } = this.#listing ?? {};
    const others = seeks.filter((seek) => !seeking || words.terms(seek) !== words.terms(seeking));
    setText("online", online ? `${online} online` : "");
    fill("seeks", others, ({ count, variant, clock, rated }) => {
      const terms = { variant, clock, rated };
      const badge = rated ? [" ", make("span", { className: "badge" }, "rated")] : [];
      return row(
        [words.terms({ variant, clock }), ...badge],
        `${count} waiting for an opponent`,
        "Play",
        () => this.#switchTo(terms),
      );
    });
    fill("live", rooms, ({ room, variant, players: { x, o }, spectators }) => {
      const detail = words.title(variant) + (spectators ? `, ${spectators} watching` : "");
      return row([...contestant(x), " v ", ...contestant(o)], detail, "Watch", () => this.#app.enter(room));
    });
    byId("nothing-live").hidden = others.length + rooms.length > 0;
  }

  /** @param {Terms} terms */
  async #switchTo(terms) {
    if (!this.#seeking || (await this.#cancel())) this.#seek(terms);
  }
}

/** @param {Seat} seat */
function contestant(seat) {
  return [nameLink(seat), ...(seat.rating ? [" ", rating(seat)] : [])];
}

function offerComputer() {
  byId("seek-computer").hidden = false;
  announce("Nobody has come yet. You can play the computer instead.");
}

/** @returns {Terms} */
function chosenTerms() {
  const [minutes, seconds] = chosen("clock").split("+").map(Number);
  const clock = minutes ? { initial_ms: minutes * 60_000, increment_ms: seconds * 1000 } : null;
  const variant = chosen("variant") || byId("custom", HTMLInputElement).value.trim() || "ultimate";
  return {
    variant,
    clock,
    rated: !!recall("rated") && !!clock && RATED_VARIANTS.includes(chosen("variant")),
  };
}

/**
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => Node} build
 */
function fill(id, items, build) {
  refill(byId(id), items, () => items.map(build));
}

/**
 * @param {(Node | string)[]} heading
 * @param {string} detail
 * @param {string} label
 * @param {() => void} onclick
 */
function row(heading, detail, label, onclick) {
  const text = make("div", {}, make("p", {}, ...heading), make("p", { className: "soft" }, detail));
  const ariaLabel = `${label}: ${text.firstChild?.textContent}`;
  return make("li", {}, text, make("button", { type: "button", ariaLabel, onclick }, label));
}

function drawLesson() {
  /** @type {Shape} */
  const shape = { kind: "ultimate", n: 3, k: 3 };
  /** @type {At[]} */
  const moves = [
    [4, 6],
    [6, 0],
    [0, 6],
    [6, 8],
    [8, 6],
    [6, 4],
  ];
  const board = new Board(byId("example"), shape);
  board.show({ position: replay(shape, moves), moves, turn: "x", yours: true });
  board.point([4, 2]);
  fill("lesson-rules", words.rules("ultimate", shape), (line) => make("li", {}, line));
}
