// Draws a position of any variant, and turns the pointer, taps and keys into moves.

import { glyph, make, refill, svg } from "./dom.js";
import { gridSize, isLegal, isPlayable, markOf, other, replay, transpose } from "./rules.js";
import { recall } from "./storage.js";
import * as words from "./words.js";

/** @import { At, Mark, Shape } from "./protocol.js" */
/** @import { Position } from "./rules.js" */

/**
 * @typedef {object} Scene
 * @property {Position} position
 * @property {At[]} moves Those that led to it.
 * @property {Mark | null} turn
 * @property {boolean} yours Whether a move may be made now.
 * @property {Mark | null} [you]
 * @property {boolean} [past]
 * @property {At[] | number[]} [line]
 * @property {At} [better] What the last move should have been.
 */

/** @type {Record<string, At>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** @type {Record<string, string>} */
const OWNERS = { x: "x", o: "o", "=": "drawn" };

/** @type {(a: At | null | undefined, b: At | null | undefined) => boolean} */
const same = (a, b) => a?.[0] === b?.[0] && a?.[1] === b?.[1];

export class Board {
  /** @type {(at: At) => void} */
  onChoose = () => {};
  /** @type {(text: string) => void} */
  onPreview = () => {};

  /** @type {Scene | null} */
  #scene = null;
  /** @type {At | null} The cell under the cursor. */
  #pointed = null;
  #byTouch = false;
  #shape;
  #cells;
  /** @type {HTMLElement[]} */
  #smallBoards = [];
  #strike;
  #root;

  /**
   * @param {HTMLElement} stage
   * @param {Shape} shape
   */
  constructor(stage, shape) {
    this.#shape = shape;
    const [rows, cols] = gridSize(shape);
    this.#cells = times(rows, (major) => times(cols, (minor) => this.#makeCell([major, minor])));
    this.#cell(transpose(shape, [rows >> 1, cols >> 1])).tabIndex = 0;
    if (shape.kind === "ultimate")
      this.#smallBoards = this.#cells.map((cells) => make("div", { role: "group" }, ...cells));

    const [high, wide] = shape.kind === "ultimate" ? [shape.n, shape.n] : [rows, cols];
    this.#strike = svg("svg", {
      class: "strike",
      viewBox: `-0.5 -0.5 ${wide} ${high}`,
      "aria-hidden": "true",
    });
    const parts = shape.kind === "ultimate" ? this.#smallBoards : this.#cells.flat();
    const labels = { ariaHidden: "true" };
    this.#root = make(
      "div",
      { role: "group", ariaLabel: "The board. Arrow keys move, and Enter plays." },
      make(
        "div",
        { className: "files", ...labels },
        ...times(cols, (col) => make("span", {}, words.file(col))),
      ),
      make("div", { className: "ranks", ...labels }, ...times(rows, (row) => make("span", {}, `${row + 1}`))),
      make("div", { className: "field" }, ...parts, this.#strike),
    );
    for (const [name, value] of Object.entries({ rows, cols, n: wide }))
      this.#root.style.setProperty(`--${name}`, `${value}`);
    stage.replaceChildren(this.#root);
  }

  /** @param {Scene} scene */
  show(scene) {
    const old = this.#scene;
    if (old?.moves.length === scene.moves.length && JSON.stringify(old) === JSON.stringify(scene)) return;
    this.#scene = scene;
    if (this.#byTouch) this.#pointed = null;
    const { position, turn, yours, past } = scene;
    this.#root.className = `board turn-${turn} ${yours ? "yours" : ""} ${past ? "past" : ""}`;
    this.#smallBoards.forEach((small, board) => this.#drawSmallBoard(scene, small, board));
    this.#cells.forEach((cells, major) => cells.forEach((_, minor) => this.#drawCell(scene, [major, minor])));
    this.#drawLine(scene.line ?? []);
    this.point(this.#pointed);

    // Tab, or the next arrow key, starts where the move must be made.
    const { nextBoard } = position;
    const stop = this.#cells.flat().find((cell) => cell.tabIndex === 0);
    if (yours && nextBoard !== null && !this.#smallBoards[nextBoard].contains(stop ?? null)) {
      const free = this.#cell([nextBoard, position.cells[nextBoard].indexOf(null)]);
      if (stop?.matches(":focus-visible")) free.focus();
      else this.#setTabStop(free);
    }
  }

  /**
   * Previews a move: its mark, and where it sends the opponent.
   * @param {At | null} at
   */
  point(at) {
    const [scene, before] = [this.#scene, this.#pointed];
    this.#pointed = at;
    if (!scene) return;
    for (const cell of [before, at]) if (cell) this.#drawCell(scene, cell);
    const move = at && scene.yours && isLegal(scene.position, at) ? at : null;
    const after = move && replay(this.#shape, [...scene.moves, move]);
    this.#smallBoards.forEach((small, board) =>
      small.classList.toggle("target", !!after && isPlayable(after, board)),
    );
    const again = this.#byTouch ? "Tap again to play. " : "";
    const sends =
      move && this.#smallBoards.length
        ? `${words.square(this.#shape, move)} ${this.#sends(scene, move)}. `
        : "";
    this.onPreview(move ? again + sends : "");
  }

  /** @param {At} at */
  #makeCell(at) {
    const cell = make("button", { type: "button", tabIndex: -1 });
    cell.dataset.square = words.square(this.#shape, at);
    cell.onpointerenter = ({ pointerType }) => {
      this.#byTouch = pointerType === "touch";
      if (!this.#byTouch) this.point(at);
    };
    cell.onpointerleave = () => this.#byTouch || this.point(null);
    cell.onfocus = () => {
      this.#setTabStop(cell);
      if (!cell.matches(":focus-visible")) return;
      this.#byTouch = false;
      this.point(at);
    };
    cell.onblur = () => this.#byTouch || this.point(null);
    cell.onclick = () => {
      const scene = this.#scene;
      const previews = this.#byTouch && recall("confirm-taps") !== "no" && !same(this.#pointed, at);
      if (previews && scene?.yours && isLegal(scene.position, at)) this.point(at);
      else this.onChoose(at);
    };
    cell.onkeydown = (event) => this.#step(at, event);
    return cell;
  }

  /**
   * @param {At} from
   * @param {KeyboardEvent} event
   */
  #step(from, event) {
    // The focus moves to each new turn's board, where a held key would play on.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [row, col] = transpose(this.#shape, from);
    const [rows, cols] = gridSize(this.#shape);
    this.#cell(
      transpose(this.#shape, [(row + arrow[0] + rows) % rows, (col + arrow[1] + cols) % cols]),
    ).focus();
  }

  /** @param {HTMLElement} stop */
  #setTabStop(stop) {
    for (const cell of this.#cells.flat()) cell.tabIndex = cell === stop ? 0 : -1;
  }

  /**
   * @param {Scene} scene
   * @param {HTMLElement} small
   * @param {number} board
   */
  #drawSmallBoard({ position, turn }, small, board) {
    const owner = OWNERS[position.boards[board]] ?? "";
    const lit = turn !== null && isPlayable(position, board);
    if (!owner || !small.classList.contains(owner)) {
      small.querySelector(":scope > svg")?.remove();
      if (owner) small.append(glyph(owner));
    }
    small.className = `small ${owner} ${lit ? "lit" : ""}`;
    const state =
      owner === "drawn" ? ", drawn" : owner ? `, won by ${owner.toUpperCase()}` : lit ? ", playable" : "";
    small.ariaLabel = words.place(this.#shape, board) + state;
  }

  /**
   * @param {Scene} scene
   * @param {At} at
   */
  #drawCell(scene, at) {
    const { position, moves, turn, yours, you } = scene;
    const [cell, mark] = [this.#cell(at), position.cells[at[0]][at[1]]];
    const [open, last] = [yours && isLegal(position, at), same(moves.at(-1), at)];
    const ghost = open && same(this.#pointed, at);
    const better = same(scene.better, at);
    let drawn = mark && `${mark} ${mark === you ? "" : "theirs"}`;
    if (ghost || better) drawn = `${ghost ? turn : markOf(moves.length - 1)} ghost`;
    refill(cell, drawn, () => (drawn ? [glyph(drawn)] : []));
    cell.className = `cell ${open ? "open" : ""} ${last ? "last" : ""} ${better ? "better" : ""}`;
    cell.ariaDisabled = `${!open}`;
    const facts = [
      cell.dataset.square,
      mark ? words.letter(mark) : "empty",
      last && "last move",
      better && "the better move",
      open && this.#sends(scene, at),
    ];
    cell.ariaLabel = facts.filter(Boolean).join(", ");
  }

  /**
   * @param {Scene} scene
   * @param {At} at
   */
  #sends({ moves, position, turn }, at) {
    if (this.#shape.kind === "grid" || !turn) return "";
    // Only a move that names its own board can close the board that it names.
    const { boards } = at[0] === at[1] ? replay(this.#shape, [...moves, at]) : position;
    return `sends ${words.letter(other(turn))} to ${words.place(this.#shape, boards[at[1]] === "." ? at[1] : null)}`;
  }

  /** @param {At[] | number[]} line */
  #drawLine(line) {
    const n = this.#shape.kind === "ultimate" ? this.#shape.n : 1;
    const points = line.map((part) => (typeof part === "number" ? [Math.floor(part / n), part % n] : part));
    const [[y1, x1] = [], [y2, x2] = []] = [points[0], points.at(-1)];
    refill(this.#strike, line, () => (line.length ? [svg("line", { x1, y1, x2, y2 })] : []));
  }

  /** @param {At} at */
  #cell([major, minor]) {
    return this.#cells[major][minor];
  }
}

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} build
 */
function times(count, build) {
  return Array.from({ length: count }, (_, index) => build(index));
}
