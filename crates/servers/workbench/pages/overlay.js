// The traced curves over the figure, with a line at two ticks of each axis that can be moved.

import { h } from "../dom.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * @param {string} src
 * @param {{size: [number, number], x: [number, number], y: [number, number]}} picture In its pixels.
 * @param {any} panel The figure file's panel, whose places are the figure's own.
 * @param {(axis: string, places: number[]) => void} moved
 */
export function overlay(src, picture, panel, moved) {
  const box = h("div", { class: "overlay" },
    h("img", { src, alt: "The traced curves over the figure", draggable: "false", width: picture.size[0] }));
  for (const [side, axis] of ["x", "y"].entries()) {
    const [ticks, { places, values }] = [picture[axis], panel[axis]];
    const [pixels, length] = [[...ticks], picture.size[side]];
    const place = (pixel) => places[0] + ((pixel - ticks[0]) * (places[1] - places[0])) / (ticks[1] - ticks[0]);
    const done = () => moved(axis, pixels.map((own) => Number(place(own).toFixed(3))));
    for (const end of [0, 1]) {
      const put = (pixel) => {
        pixels[end] = Math.min(length, Math.max(0, pixel));
        handle.style[side ? "top" : "left"] = `${(100 * pixels[end]) / length}%`;
        handle.ariaValueNow = String(Math.round(pixels[end]));
      };
      const handle = h("div", {
        class: `handle ${axis}`, id: `tick-${axis}${end}`, role: "slider", tabindex: 0,
        "aria-label": `${side ? "Height" : "Time"} ${values[end]}`, "aria-valuemin": 0, "aria-valuemax": length,
        "aria-orientation": side ? "vertical" : "horizontal",
        pointerdown: (event) => handle.setPointerCapture(event.pointerId),
        pointermove: (event) => {
          const { left, top, width, height } = box.firstChild.getBoundingClientRect();
          const share = side ? (event.clientY - top) / height : (event.clientX - left) / width;
          if (handle.hasPointerCapture(event.pointerId)) put(share * length);
        },
        pointerup: () => pixels[end] !== ticks[end] && done(),
        keydown: (event) => {
          if (!(event.key in STEPS)) return;
          event.preventDefault();
          put(pixels[end] + STEPS[event.key] * (event.shiftKey ? 10 : 1));
          done();
        },
      });
      put(ticks[end]);
      box.append(handle);
    }
  }
  return box;
}
