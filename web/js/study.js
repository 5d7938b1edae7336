// Looking back over a game: stepping through it, its review, and lines of one's own.

import { announce, byId, make, refill, setText } from "./dom.js";
import { ReviewPane } from "./review.js";
import { ending, isLegal, markOf, replay } from "./rules.js";
import { ROOT } from "./storage.js";
import * as words from "./words.js";

/** @import { Scene } from "./board.js" */
/** @import { At, ReviewedMove, Room } from "./protocol.js" */

const SIGNS = { mistake: "?", blunder: "??" };

export class Study {
  /** @type {number | null} How many moves are shown, when that is not all of them. */
  #past = null;
  /** @type {{moves: At[], from: number} | null} The game's first `from` moves, and then one's own. */
  #line = null;
  /** How many moves were shown when that line began. */
  #leftAt = 0;
  #pane = new ReviewPane((ply) => this.#show(ply));
  #redraw;

  /**
   * @param {Room} room Whoever gets a newer one must put it here.
   * @param {() => void} redraw
   */
  constructor(room, redraw) {
    this.room = room;
    this.#redraw = redraw;
    const clicks = {
      first: () => this.step(0),
      back: () => this.step(this.#shown - 1),
      forward: () => this.step(this.#shown + 1),
      last: () => this.step(Infinity),
      "open-review": () => this.#openReview(),
      "next-fault": () => this.step(this.#pane.nextFault(this.#shown) ?? this.#shown),
      "try-better": () => this.#tryLine(this.#shown - 1, this.#pane.review?.moves[this.#shown - 1]?.better),
      "try-line": () => this.#tryLine(this.#shown),
      "end-line": () => this.#endLine(),
    };
    for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
    byId("moves").onclick = ({ target }) => {
      const button = target instanceof Element && target.closest("button");
      if (button) this.step(Number(button.value));
    };
    document.onkeydown = ({ key, target, altKey, defaultPrevented }) => {
      if (defaultPrevented || altKey || document.querySelector("dialog[open]")) return;
      if (key === "Escape") this.#endLine();
      const step = { ArrowLeft: clicks.back, ArrowRight: clicks.forward }[key];
      if (!(target instanceof HTMLInputElement)) step?.();
    };
    Object.assign(byId("download"), {
      href: new URL(`api/games/${room.room}/export`, ROOT).href,
      download: `ninefold-${room.room}.txt`,
    });
  }

  close() {
    this.#pane.close();
    document.onkeydown = null;
  }

  /** Whether the board shows the game as it stands. */
  get isCurrent() {
    return this.#past === null && !this.#line;
  }

  /** Where the board is, if that is not where the game is. */
  get whereabouts() {
    if (this.#line) return "You are trying a line of your own.";
    return this.isCurrent ? "" : `You are looking at move ${this.#past} of ${this.room.moves.length}.`;
  }

  catchUp() {
    this.#past = null;
  }

  /** @param {number} ply */
  step(ply) {
    this.#show(ply);
    const { shape } = this.room;
    const [shown, verdict] = [this.#shown, this.#line ? [] : this.#pane.verdict(shape, this.#shown)];
    announce(verdict.join(" ") || words.move(shape, this.#moves.slice(0, shown)));
  }

  /**
   * Plays a move of one's own in the position shown, if the rules allow it.
   * @param {At} at
   */
  play(at) {
    const moves = this.#moves.slice(0, this.#shown);
    if (ending(this.room, moves) || !isLegal(replay(this.room.shape, moves), at)) return;
    if (!this.#line) this.#leftAt = moves.length;
    this.#line = { moves: [...moves, at], from: Math.min(this.#line?.from ?? Infinity, moves.length) };
    this.step(Infinity);
    announce(this.#lineStanding());
  }

  /**
   * @param {Scene} current The game as it stands.
   * @returns {Scene}
   */
  scene(current) {
    const last = this.#line ? undefined : this.#pane.review?.moves[this.#shown - 1];
    if (this.isCurrent) return { ...current, better: last?.better };
    const moves = this.#moves.slice(0, this.#shown);
    const end = this.#line && ending(this.room, moves);
    return {
      position: replay(this.room.shape, moves),
      moves,
      turn: end ? null : markOf(moves.length),
      yours: !!this.#line && !end,
      past: true,
      line: end?.line,
      better: last?.better,
    };
  }

  draw() {
    const { shape, status, result, moves } = this.room;
    const [line, { review, isOpen }] = [this.#line, this.#pane];
    const isFinished = status === "over" && result !== "aborted" && moves.length > 0;
    byId("open-review").hidden = !isFinished || isOpen;
    byId("try-line").hidden = !isFinished || !!line;
    byId("download").hidden = !moves.length || !!line;
    byId("review").hidden = !review || !!line;
    byId("line").hidden = !line;
    byId("study").classList.toggle("open", isOpen || !!line);
    if (line) setText("line-status", this.#lineStanding());
    this.#pane.draw(shape, line?.from ?? this.#shown);
    this.#drawMoves(review?.moves.slice(0, line?.from) ?? []);
  }

  get #moves() {
    return (this.#line ?? this.room).moves;
  }

  get #shown() {
    return this.#past ?? this.#moves.length;
  }

  /** @param {number} ply */
  #show(ply) {
    this.#past = ply < this.#moves.length ? Math.max(0, ply) : null;
    this.#redraw();
  }

  async #openReview() {
    this.#endLine();
    const ready = this.#pane.open(this.room.room);
    this.#redraw();
    // The button is gone. Whoever moves on from here meanwhile is not called back.
    const waiting = byId("reviewing");
    waiting.focus({ preventScroll: true });
    byId("table").scrollIntoView({ block: "nearest" });
    await ready;
    const isWaiting = document.activeElement === waiting;
    this.#redraw();
    if (isWaiting && this.#pane.review) this.#pane.focus();
    else if (isWaiting) byId("open-review").focus();
  }

  /**
   * @param {number} ply
   * @param {At} [first]
   */
  #tryLine(ply, first) {
    const { moves } = this.room;
    // Nothing can follow the move that ended the game, so that is the one to replace.
    const from = ending(this.room, moves.slice(0, ply)) ? ply - 1 : ply;
    this.#leftAt = this.#shown;
    this.#line = { moves: moves.slice(0, from), from };
    this.#show(Infinity);
    if (first) this.play(first);
    else announce(`You play both sides. ${this.#lineStanding()}`);
    byId("table").scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (document.querySelector('#board [tabindex="0"]'))?.focus();
  }

  #endLine() {
    if (!this.#line) return;
    this.#line = null;
    announce("Back to the game.");
    this.step(this.#leftAt);
    byId("try-line").focus({ preventScroll: true });
  }

  #lineStanding() {
    const { shape } = this.room;
    const moves = this.#moves.slice(0, this.#shown);
    const end = ending(this.room, moves);
    if (end) return `${end.result === "draw" ? "A draw" : `${words.letter(end.result)} wins`} in this line.`;
    const where = words.place(shape, replay(shape, moves).nextBoard);
    return `${words.letter(markOf(moves.length))} to move${where && `, in ${where}`}.`;
  }

  /** @param {ReviewedMove[]} reviewed */
  #drawMoves(reviewed) {
    const [list, moves, shown, { shape }] = [byId("moves"), this.#moves, this.#shown, this.room];
    const ownFrom = this.#line?.from ?? moves.length;
    refill(list, [shape, moves, ownFrom, reviewed], () =>
      moves.map((at, ply) => {
        const [fault, square] = [reviewed[ply]?.fault, words.square(shape, at)];
        const button = make(
          "button",
          { type: "button", value: `${ply + 1}`, className: ply < ownFrom ? (fault ?? "") : "own" },
          make("span", {}, `${ply + 1} `),
          square + (fault ? SIGNS[fault] : ""),
        );
        if (fault) button.ariaLabel = `${ply + 1} ${square}, ${fault}`;
        return make("li", {}, button);
      }),
    );
    list.querySelectorAll("button").forEach((button, ply) => {
      const isCurrent = ply === shown - 1;
      if (isCurrent && button.ariaCurrent !== "true") list.scrollTop = button.offsetTop - button.offsetHeight;
      button.ariaCurrent = `${isCurrent}`;
      button.tabIndex = ply === Math.max(0, shown - 1) ? 0 : -1;
    });
    for (const id of ["first", "back"]) byId(id).ariaDisabled = `${shown === 0}`;
    for (const id of ["forward", "last"]) byId(id).ariaDisabled = `${shown === moves.length}`;
  }
}
