// Just enough of the rules to preview a move and to step through a game. The server decides
// everything else. test/rules.test.js holds this file to the engine's reference games.

/** @import { At, Mark, Shape } from "./protocol.js" */

/**
 * @typedef {object} Position
 * @property {(Mark | null)[][]} cells By the two numbers of a move.
 * @property {string} boards As on the wire; empty on a grid.
 * @property {number | null} nextBoard
 */

/** @type {(mark: Mark) => Mark} */
export const other = (mark) => (mark === "x" ? "o" : "x");

/** @type {(ply: number) => Mark} */
export const markOf = (ply) => (ply % 2 ? "o" : "x");

/**
 * The rows and columns of the whole drawn grid.
 * @param {Shape} shape
 * @returns {[number, number]}
 */
export function gridSize(shape) {
  return shape.kind === "grid" ? [shape.rows, shape.cols] : [shape.n ** 2, shape.n ** 2];
}

/**
 * From a move to the row and column where it is drawn, and equally back again.
 * @param {Shape} shape
 * @param {At} at
 * @returns {At}
 */
export function transpose(shape, [major, minor]) {
  if (shape.kind === "grid") return [major, minor];
  const { n } = shape;
  return [major - (major % n) + Math.floor(minor / n), (major % n) * n + (minor % n)];
}

/**
 * @param {Shape} shape
 * @param {At[]} moves
 * @returns {Position}
 */
export function replay(shape, moves) {
  const [rows, cols] = gridSize(shape);
  /** @type {(Mark | null)[][]} */
  const cells = Array.from({ length: rows }, () => Array(cols).fill(null));
  moves.forEach(([major, minor], ply) => (cells[major][minor] = markOf(ply)));
  if (shape.kind === "grid") return { cells, boards: "", nextBoard: null };
  const boards = cells.map((board) => owner(board, shape)).join("");
  const named = moves.at(-1)?.[1];
  return { cells, boards, nextBoard: named !== undefined && boards[named] === "." ? named : null };
}

/**
 * @param {Position} position
 * @param {number} board
 */
export function isPlayable({ boards, nextBoard }, board) {
  return !boards || (boards[board] === "." && (nextBoard ?? board) === board);
}

/**
 * @param {Position} position
 * @param {At} at
 */
export function isLegal(position, [major, minor]) {
  return isPlayable(position, major) && !position.cells[major][minor];
}

/**
 * A small board's character in `boards`.
 * @param {(Mark | null)[]} board
 * @param {{n: number, k: number}} shape
 */
function owner(board, { n, k }) {
  /** @type {(row: number, col: number) => Mark | null | undefined} */
  const at = (row, col) => (col >= 0 && col < n ? board[row * n + col] : null);
  const steps = [...Array(k).keys()];
  const winner = board.find((mark, cell) => {
    const [row, col] = [Math.floor(cell / n), cell % n];
    const directions = [
      [0, 1],
      [1, 0],
      [1, 1],
      [1, -1],
    ];
    return (
      mark &&
      directions.some(([down, right]) => steps.every((i) => at(row + i * down, col + i * right) === mark))
    );
  });
  return winner ?? (board.includes(null) ? "." : "=");
}
