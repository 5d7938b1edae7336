// Sharing a game's link, and telling a friend who opens it from a program that does.

import { byId, copyOnClick, setText } from "./dom.js";
import { ROOT } from "./storage.js";

/** Most link previews run no script. Those that do, and crawlers, nearly all say what they are. */
const ROBOT = /bot\b|crawl|spider|preview|externalhit|lighthouse|inspectiontool/i;

/** A page that is only being loaded ahead of time is hidden. */
export function isWatchedByAPerson() {
  // Cubot makes phones.
  return !document.hidden && !ROBOT.test(navigator.userAgent.replace(/cubot/i, ""));
}

/**
 * @param {string} code
 * @param {string | null | undefined} publicUrl
 */
export function drawInvitation(code, publicUrl) {
  const link = new URL(`r/${code}`, publicUrl ? `${publicUrl}/` : ROOT);
  const field = byId("link", HTMLInputElement);
  if (field.value === link.href) return;
  field.value = link.href;
  byId("qr", HTMLImageElement).src = new URL(`qr.svg?${new URLSearchParams({ link: link.href })}`, ROOT).href;
  byId("loopback").hidden = !/^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(link.hostname);
  setText(
    "loopback",
    `This link works on this machine only. To let others in, start the server with --listen 0.0.0.0:${link.port || 8181}, ` +
      "and open this page at the machine’s network address.",
  );
  copyOnClick("copy", field);
}
