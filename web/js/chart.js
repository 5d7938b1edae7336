// A line graph with a cursor, which a pointer drags and keys move.

import { make, svg } from "./dom.js";

/**
 * @typedef {object} Plot
 * @property {string} label For screen readers.
 * @property {number[]} heights Two or more, each from 0 to 1.
 * @property {[string, string]} ends What the top and the bottom stand for.
 * @property {boolean} [sided] Whether the halves are X's and O's.
 * @property {string[]} [marks] A class for each point that stands out.
 * @property {number} [shadedFrom]
 */

export class Chart {
  #heights;
  #cursor = make("div", { className: "cursor" });
  #slider = document.createElement("input");

  /**
   * @param {HTMLElement} holder
   * @param {Plot} plot
   * @param {(index: number) => void} onPick
   */
  constructor(holder, { label, heights, ends, sided, marks = [], shadedFrom }, onPick) {
    this.#heights = heights;
    const last = heights.length - 1;
    // It is not seen. Being a real slider, it already suits every keyboard and screen reader.
    const slider = this.#slider;
    Object.assign(slider, { type: "range", max: `${last}`, ariaLabel: label });
    slider.oninput = () => onPick(slider.valueAsNumber);
    const field = make("div", { className: "plot" }, drawing(heights, sided), slider);
    if (shadedFrom !== undefined) field.prepend(this.#place(make("div", { className: "shade" }), shadedFrom));
    marks.forEach((mark, index) => mark && field.append(this.#place(make("i", { className: mark }), index)));
    field.append(this.#cursor);

    const axis = make("div", { className: "axis", ariaHidden: "true" });
    axis.append(...ends.map((end) => make("span", {}, end)));
    const chart = make("div", { className: `chart ${sided ? "sided" : ""}` }, axis, field);
    /** @param {MouseEvent} event */
    const pick = ({ clientX }) => {
      const { left, width } = field.getBoundingClientRect();
      const index = Math.max(0, Math.min(Math.round(((clientX - left) / width) * last), last));
      if (index !== slider.valueAsNumber) onPick(index);
    };
    chart.onpointermove = (event) => event.buttons && pick(event);
    chart.onclick = (event) => event.target !== slider && pick(event);
    holder.replaceChildren(chart);
  }

  focus() {
    this.#slider.focus({ preventScroll: true });
  }

  /**
   * @param {number} index
   * @param {string} text What a screen reader says of that point.
   */
  show(index, text) {
    Object.assign(this.#slider, { valueAsNumber: index, ariaValueText: text });
    this.#place(this.#cursor, index);
  }

  /**
   * @param {HTMLElement} element
   * @param {number} index
   */
  #place(element, index) {
    element.style.left = `${(index / (this.#heights.length - 1)) * 100}%`;
    element.style.setProperty("--top", `${(1 - this.#heights[index]) * 100}%`);
    return element;
  }
}

/**
 * @param {number[]} heights
 * @param {boolean} [sided]
 */
function drawing(heights, sided) {
  const last = heights.length - 1;
  const points = heights.map((height, index) => `${index},${1 - height}`).join(" ");
  /** @type {(name: string, y: number, height: number, base: number) => Element} Cropped to a band. */
  const area = (name, y, height, base) =>
    svg(
      "svg",
      {
        class: name,
        y,
        height,
        width: last,
        viewBox: `0 ${y} ${last} ${height}`,
        preserveAspectRatio: "none",
      },
      svg("polygon", { points: `0,${base} ${points} ${last},${base}` }),
    );
  return svg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    ...(sided ? [area("x", 0, 0.5, 0.5), area("o", 0.5, 0.5, 0.5)] : [area("o", 0, 1, 1)]),
    svg("line", { x2: last, y1: 0.5, y2: 0.5 }),
    svg("polyline", { points }),
  );
}
