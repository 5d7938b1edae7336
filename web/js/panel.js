// Everything in a room that is not the board or its moves: seats, clocks, the state of play, offers and chat.

import { byId, glyph, make, refill, setText } from "./dom.js";
import { PROVISIONAL, gain, nameLink, rating, ratingChange } from "./names.js";
import { other } from "./rules.js";
import * as words from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Chat, Mark, Offer, Room } from "./protocol.js" */

/** A claim that is further off than this is not worth a countdown. */
const CLAIM_SHOWN_MS = 60_000;
const CHAT_LINES = 100;

/**
 * @param {Game} game
 * @param {number} now
 */
export function drawSeats(game, now) {
  const near = game.room.you ?? "x";
  drawSeat(byId("near-seat"), game, near, now);
  drawSeat(byId("far-seat"), game, other(near), now);
}

/**
 * @param {HTMLElement} element
 * @param {Game} game
 * @param {Mark} mark
 * @param {number} now
 */
function drawSeat(element, game, mark, now) {
  const { players, you, turn, status, ratings } = game.room;
  const [seat, toMove] = [players[mark], status === "playing" && turn === mark];
  const notes = [
    you === mark && "you",
    seat?.bot && "bot",
    seat && you !== mark && !seat.computer && (seat.online ? "online" : "offline"),
  ];
  const [note, change] = [notes.filter(Boolean).join(", "), ratings?.[mark]];
  refill(element, [mark, seat, note, change], () => [
    glyph(mark),
    make(
      "p",
      { className: "who" },
      make("span", { className: "unseen" }, `${words.letter(mark)}: `),
      seat ? nameLink(seat) : "Free seat",
      " ",
      make("span", { className: "soft" }, rating(seat ?? {}), " ", ratingChange(change), ` ${note}`),
    ),
    make("span", { className: "time" }),
  ]);
  element.classList.toggle("to-move", toMove);
  const [time, left] = [element.children[2], game.timeLeft(mark, now)];
  const text = left !== null ? words.time(left) : toMove ? (you === mark ? "Your move" : "To move") : "";
  time.classList.toggle("timed", left !== null);
  refill(time, text, () => [text]);
}

/**
 * The state of play: a headline, and what else there is to say.
 * @param {Game} game
 * @param {number} now
 * @returns {[string, string]}
 */
export function standing(game, now) {
  const { room } = game;
  if (room.status === "over") return words.outcome(room);
  if (room.status === "waiting")
    return [room.you ? "Waiting for your friend" : "A seat is free", words.terms(room)];
  if (!room.turn) return ["", ""];
  const where = words.place(room.shape, room.next_board);
  const mover = game.isYourTurn ? "Your move" : `${words.letter(room.turn)} to move`;
  const [abortIn, claimIn] = [game.abortIn(now), game.claimIn(now)];
  /** @type {(ms: number) => string} */
  const seconds = (ms) => `${Math.ceil(ms / 1000)} s`;
  let detail =
    game.isYourTurn && where
      ? "The cell that you pick decides where your opponent plays."
      : words.terms(room);
  if (claimIn !== null && claimIn <= CLAIM_SHOWN_MS) {
    detail = claimIn
      ? `Your opponent is away. You may claim the win in ${seconds(claimIn)}.`
      : "Your opponent has left the game.";
  }
  if (abortIn !== null) detail = `${seconds(abortIn)} left for a first move.`;
  return [where ? `${mover}, in ${where}` : mover, detail];
}

/**
 * @param {Game} game
 * @param {number} now
 */
export function drawButtons(game, now) {
  const { you, status, moves, rated, next, players, offers } = game.room;
  const playing = !!you && status === "playing";
  const shown = {
    sit: !you && status === "waiting",
    claim: playing && game.claimIn(now) === 0,
    rematch: !!you && status === "over" && !next && !offers.length && !!players[other(you)],
    follow: !!next,
    undo: playing && !rated,
    draw: playing && !players[other(you)]?.computer,
    resign: !!you && status !== "over",
    leave: status === "over" || !you,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  byId("undo").ariaDisabled = `${game.hasOffered("undo") || moves.length < (you === "x" ? 1 : 2)}`;
  byId("draw").ariaDisabled = `${game.hasOffered("draw")}`;
  setText("resign", resignation(game.room).label);
}

/**
 * Each undo raises `rev`, so a `rev` under 2 means that a side has never moved.
 * @param {Room} room
 */
export function resignation({ status, rev }) {
  if (status === "waiting") return { label: "Cancel the invitation", question: "Cancel this invitation?" };
  return rev < 2
    ? { label: "Abort", question: "Abort this game?" }
    : { label: "Resign", question: "Resign this game?" };
}

/**
 * @param {Room} room
 * @param {Offer} offer
 */
export function describeOffer({ you }, { what, by, plies }) {
  const [who, s] = by === you ? ["You", ""] : [words.letter(by), "s"];
  if (what !== "undo") return `${who} offer${s} a ${what}.`;
  return `${who} ask${s} to take back the last ${plies === 2 ? "two moves" : "move"}.`;
}

/**
 * @param {Room} room
 * @param {(type: "accept" | "decline", offer: Offer) => void} answer
 */
export function drawOffers(room, answer) {
  refill(byId("offers"), [room.room, room.you, room.offers], () =>
    room.offers.map((offer) => {
      const buttons = [
        make(
          "button",
          { type: "button", className: "primary", onclick: () => answer("accept", offer) },
          "Accept",
        ),
        make("button", { type: "button", onclick: () => answer("decline", offer) }, "Decline"),
      ];
      const isForYou = room.you === other(offer.by);
      return make(
        "div",
        { className: "banner" },
        make("p", {}, describeOffer(room, offer)),
        ...(isForYou ? buttons : []),
      );
    }),
  );
}

/**
 * What the result did to this player's rating, and what a question mark by a rating means.
 * @param {Room} room
 */
export function ratingNews({ you, players, ratings }) {
  const own = you && ratings?.[you];
  const isProvisional = own ? own.provisional : players.x?.provisional || players.o?.provisional;
  const news = own ? `Your rating is now ${own.after}${own.provisional ? "?" : ""} (${gain(own)}).` : "";
  return [news, isProvisional ? PROVISIONAL : ""];
}

/** @param {Chat} chat */
export function addChat({ from, text }) {
  const log = byId("chat");
  // A tab stop on every line would bury the field below.
  const name = Object.assign(nameLink(from), { tabIndex: -1 });
  log.append(make("p", {}, name, " ", make("bdi", {}, text)));
  if (log.childElementCount > CHAT_LINES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}
