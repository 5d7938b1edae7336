// Building the page. Strings only ever become text nodes, so nothing that a stranger writes is markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {{new(): T}} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} classes The first is `x`, `o` or `drawn`. */
export function glyph(classes) {
  const shape = svg("use", { href: `#glyph-${classes.split(" ")[0]}` });
  return svg("svg", { class: `glyph ${classes}`, "aria-hidden": "true" }, shape);
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Rebuilds an element's children only if what they show has changed, so that focus and taps survive.
 * @param {Element} element
 * @param {unknown} source
 * @param {() => (Node | string)[]} build
 */
export function refill(element, source, build) {
  const key = JSON.stringify(source);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const focused = element.querySelector(":focus");
  element.replaceChildren(...build());
  if (focused) refocus(element, focused);
}

/**
 * Focus that is lost sends a keyboard back to the top of the page. It goes to the same control if
 * that is still there, and otherwise to the screen's heading.
 * @param {Element} element
 * @param {Element} old
 */
function refocus(element, old) {
  /** @type {(control: Element) => string | null} */
  const name = (control) => control.ariaLabel ?? control.textContent;
  const twin = [...element.querySelectorAll("a"), ...element.querySelectorAll("button")].find(
    (control) => name(control) === name(old),
  );
  (twin ?? element.closest("main > div")?.querySelector("h1"))?.focus({ preventScroll: true });
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  refill(byId(id), text, () => (text ? [text] : []));
}

/**
 * Resolves to whether the dialog was closed with its "yes" button.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function confirmed(id) {
  const dialog = byId(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

/**
 * Shows a message at the top of the page, or with no text, hides it.
 * @param {string} text
 * @param {{label: string, run: () => void}} [action]
 */
export function notify(text, action) {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text;
  byId("notice-close").onclick = () => notify("");
  const button = byId("notice-action");
  button.hidden = !action;
  button.textContent = action?.label ?? "";
  button.onclick = () => {
    notify("");
    action?.run();
  };
}

/**
 * For screen readers. Earlier lines stay a moment, so that a quick reply does not cut one off.
 * @param {string} text
 */
export function announce(text) {
  const announcer = byId("announcer");
  announcer.append(make("span", {}, `${text} `));
  if (announcer.childElementCount > 3) announcer.firstElementChild?.remove();
}

/**
 * @param {string} id The button's.
 * @param {HTMLInputElement} field
 */
export function copyOnClick(id, field) {
  field.onfocus = () => field.select();
  setText(id, "Copy");
  byId(id).onclick = async () => setText(id, (await copy(field)) ? "Copied" : "Copy it by hand");
}

/** @param {HTMLInputElement} field */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Over plain HTTP there is no `navigator.clipboard`.
    field.select();
    return document.execCommand("copy");
  }
}
