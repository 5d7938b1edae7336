// Players as they are shown: a name, the tag that tells namesakes apart, and a rating.

import { make } from "./dom.js";
import { ROOT } from "./storage.js";

/** @import { Identity, RatingChange } from "./protocol.js" */

export const PROVISIONAL = "A ? marks a provisional rating, which settles after about a dozen games.";

/** @type {(player: Identity) => boolean} The server calls such a player by their tag. */
export const isNameless = ({ id, name }) => name === `guest-${id.slice(0, 4)}`;

/** @type {(player: Identity) => boolean} */
const isComputer = ({ id }) => id.startsWith("computer-");

/** @type {(player: Identity) => string} */
const tagOf = (player) => (isComputer(player) || isNameless(player) ? "" : `#${player.id.slice(0, 4)}`);

/** @type {(player: Identity) => string} */
export const fullName = (player) => player.name + tagOf(player);

/** @type {(player: Identity) => string} */
export const pageOf = ({ id }) => new URL(`p/${id}`, ROOT).href;

/**
 * The tag is apart, so that a long name is cut short before its tag is.
 * @param {Identity} player
 */
export function nameParts(player) {
  return [make("bdi", {}, player.name), make("span", { className: "tag" }, tagOf(player))];
}

/** @param {Identity} player */
export function nameLink(player) {
  const [className, parts] = ["name", nameParts(player)];
  return isComputer(player)
    ? make("span", { className }, ...parts)
    : make("a", { className, href: pageOf(player) }, ...parts);
}

/** @param {{rating?: number, provisional?: boolean}} rated */
export function rating({ rating, provisional }) {
  if (typeof rating !== "number") return "";
  if (!provisional) return make("span", { className: "rating" }, `${rating}`);
  return make(
    "span",
    { className: "rating", title: PROVISIONAL },
    `${rating}`,
    make("span", { ariaHidden: "true" }, "?"),
    make("span", { className: "unseen" }, " provisional"),
  );
}

/** @type {(change: RatingChange) => string} */
export const gain = ({ before, after }) => (after < before ? `−${before - after}` : `+${after - before}`);

/** @param {RatingChange | undefined} change */
export function ratingChange(change) {
  if (!change) return "";
  return make("span", { className: change.after < change.before ? "loss" : "gain" }, gain(change));
}
