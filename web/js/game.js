// One game as the server has told it: a snapshot, kept up to date by events.

import { other, replay } from "./rules.js";
import { TENTHS_UNDER_MS } from "./words.js";

/** @import { Claims, Mark, Proposal, Room, RoomNews, Times } from "./protocol.js" */

export class Game {
  /** @type {Times} */
  #times = {};
  #timesFrom = 0;
  /** @type {Partial<Claims>} */
  #claims = {};
  #claimsFrom = 0;

  /**
   * @param {Room} room
   * @param {number} now In milliseconds, like every time here.
   */
  constructor(room, now) {
    this.room = room;
    this.#setTimes(room, now);
  }

  /**
   * @param {RoomNews} news
   * @param {number} now
   */
  apply(news, now) {
    const { room } = this;
    switch (news.type) {
      case "moved": {
        const { rev, turn, next_board, boards, offers = room.offers } = news;
        Object.assign(room, { rev, turn, next_board, boards, offers, moves: [...room.moves, news.at] });
        return this.#setTimes(news, now);
      }
      case "ended": {
        const { result, reason, line, ratings, time_ms } = news;
        Object.assign(room, { status: "over", turn: null, offers: [], result, reason, line, ratings });
        return this.#setTimes({ time_ms }, now);
      }
      case "offered":
        room.offers = [...room.offers, news];
        return;
      case "declined":
        room.offers = room.offers.filter(({ what, by }) => what !== news.what || by !== other(news.by));
        return;
      case "rematch":
        Object.assign(room, { next: news.next, offers: [] });
        return;
      case "presence":
        for (const mark of /** @type {const} */ (["x", "o"])) {
          const seat = room.players[mark];
          if (seat) seat.online = news.online[mark];
        }
        room.spectators = news.spectators;
        [this.#claims, this.#claimsFrom] = [news.claim_in_ms ?? {}, now];
    }
  }

  get isYourTurn() {
    const { status, you, turn } = this.room;
    return status === "playing" && you !== null && you === turn;
  }

  /** The server's word on the boards replaces the page's rules. */
  get position() {
    const { shape, moves, boards, next_board } = this.room;
    return { ...replay(shape, moves), boards: boards ?? "", nextBoard: next_board ?? null };
  }

  /** @param {Proposal} what */
  hasOffered(what) {
    return this.room.offers.some((offer) => offer.what === what && offer.by === this.room.you);
  }

  /**
   * @param {Mark} mark
   * @param {number} now
   */
  timeLeft(mark, now) {
    const { time_ms, running, starts_in_ms = 0 } = this.#times;
    const spent = running === mark ? Math.max(0, now - this.#timesFrom - starts_in_ms) : 0;
    return time_ms ? Math.max(0, time_ms[mark] - spent) : null;
  }

  /** @param {number} now */
  abortIn(now) {
    return remaining(this.#times.abort_in_ms, now - this.#timesFrom);
  }

  /** @param {number} now */
  claimIn(now) {
    return remaining(this.room.you && this.#claims[this.room.you], now - this.#claimsFrom);
  }

  /**
   * How long until a clock or a countdown next shows another figure, or null if none is running.
   * @param {number} now
   */
  nextTick(now) {
    const { running, starts_in_ms } = this.#times;
    const waits = [this.abortIn(now), this.claimIn(now)].flatMap((left) => (left ? [left % 1000] : []));
    const left = running && this.timeLeft(running, now);
    const stands = remaining(starts_in_ms, now - this.#timesFrom) ?? 0;
    if (left) waits.push(stands + (left % (left < TENTHS_UNDER_MS ? 100 : 1000)));
    return waits.length ? Math.min(...waits) + 1 : null;
  }

  /**
   * @param {Times} times
   * @param {number} now
   */
  #setTimes(times, now) {
    [this.#times, this.#claims] = [times, times.claim_in_ms ?? {}];
    this.#timesFrom = this.#claimsFrom = now;
  }
}

/**
 * @param {number | null | undefined} wait
 * @param {number} passed
 */
function remaining(wait, passed) {
  return typeof wait === "number" ? Math.max(0, wait - passed) : null;
}
