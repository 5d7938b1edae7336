// The computer's review of a finished game: waiting for it, its graph, and its verdicts.

import { get, pause } from "./api.js";
import { Chart } from "./chart.js";
import { announce, byId, make, notify, setText } from "./dom.js";
import { markOf } from "./rules.js";
import * as words from "./words.js";

/** @import { Mark, Progress, Refusal, Review, Shape } from "./protocol.js" */

const ASK_EVERY_MS = 400;

export class ReviewPane {
  /** @type {Review | null} */
  review = null;
  /** Whether it has been asked for, and not refused. */
  isOpen = false;
  /** @type {Chart | null} */
  #chart = null;
  #onShow;

  /** @param {(ply: number) => void} onShow Puts the position after so many moves on the board. */
  constructor(onShow) {
    this.#onShow = onShow;
  }

  /** @param {string} code */
  async open(code) {
    this.isOpen = true;
    const progress = byId("progress", HTMLProgressElement);
    progress.removeAttribute("value");
    announce("The computer is reviewing the game.");
    while (this.isOpen) {
      /** @type {Review | Progress | Refusal} */
      const answer = await get(`games/${code}/review`);
      if (!this.isOpen) return;
      if ("positions" in answer) return this.#fill(answer);
      if ("code" in answer) {
        this.isOpen = false;
        return notify(answer.message);
      }
      Object.assign(progress, { max: answer.total, value: answer.done });
      await pause(ASK_EVERY_MS);
    }
  }

  close() {
    this.isOpen = false;
  }

  focus() {
    this.#chart?.focus();
    byId("verdict").scrollIntoView({ block: "nearest" });
  }

  /**
   * The first position after `ply` that a fault led to, going round at the end.
   * @param {number} ply
   */
  nextFault(ply) {
    const faults = this.review?.moves.flatMap(({ fault }, index) => (fault ? [index + 1] : [])) ?? [];
    return faults.find((later) => later > ply) ?? faults.at(0);
  }

  /**
   * What there is to say of the position after `ply` moves: of the last move, and of what is left.
   * @param {Shape} shape
   * @param {number} ply
   */
  verdict(shape, ply) {
    if (!this.review) return [];
    const [move, { chances, proven, best }] = [this.review.moves[ply - 1], this.review.positions[ply]];
    const fault = move?.better ? `, a ${move.fault}. ${words.square(shape, move.better)} was better` : "";
    const played = move
      ? `Move ${ply}: ${words.letter(move.mark)} ${words.square(shape, move.at)}`
      : "The start";
    const percent = Math.round(chances * 100);
    let outlook = `Winning chances: X ${percent}%, O ${100 - percent}%.`;
    if (proven === "draw") outlook = best ? "A draw with best play." : "Drawn.";
    else if (proven) outlook = `${words.letter(proven)} ${best ? "has a proven win" : "has won"}.`;
    const next = best
      ? ` The best move for ${words.letter(markOf(ply))} is now ${words.square(shape, best)}.`
      : "";
    return [`${played}${fault}.`, outlook + next];
  }

  /**
   * @param {Shape} shape
   * @param {number} ply
   */
  draw(shape, ply) {
    byId("reviewing").hidden = !this.isOpen || !!this.review;
    if (!this.review) return;
    const [played, outlook] = this.verdict(shape, ply);
    const move = this.review.moves[ply - 1];
    setText("verdict", played);
    setText("outlook", outlook);
    byId("verdict").className = move?.fault ?? "";
    byId("try-better").hidden = !move?.better;
    if (move?.better) setText("try-better", `Try ${words.square(shape, move.better)}`);
    this.#chart?.show(ply, `${played} ${outlook}`);
  }

  /** @param {Review} review */
  #fill(review) {
    const { positions, moves, decided } = (this.review = review);
    this.#chart = new Chart(
      byId("chances"),
      {
        label: "Winning chances, move by move",
        heights: positions.map(({ chances }) => chances),
        ends: ["X", "O"],
        sided: true,
        marks: ["", ...moves.map(({ fault }) => fault ?? "")],
        shadedFrom: decided?.ply,
      },
      this.#onShow,
    );
    /** @type {(fault: string, side: Mark) => number} */
    const count = (fault, side) => moves.filter((move) => move.fault === fault && move.mark === side).length;
    const tallies = ["mistake", "blunder"].map((fault) => {
      const text = `${words.title(fault)}s: X ${count(fault, "x")}, O ${count(fault, "o")}`;
      return make("span", {}, make("i", { className: fault }), text);
    });
    byId("faults").replaceChildren(...tallies);
    byId("next-fault").hidden = this.nextFault(0) === undefined;
    byId("decided").hidden = !decided;
    if (decided) {
      const when = decided.ply ? `move ${decided.ply}` : "the start";
      setText("decided", `A proven win for ${words.letter(decided.winner)} from ${when}`);
      byId("decided").onclick = () => this.#onShow(decided.ply);
    }
    announce(`The review is ready. ${tallies.map((tally) => tally.textContent).join(". ")}.`);
  }
}
