// Keys, the mouse and touch, as the direction to move in and the point to aim at.

const DIRECTIONS = {
  KeyW: [0, 1], ArrowUp: [0, 1], KeyS: [0, -1], ArrowDown: [0, -1],
  KeyA: [-1, 0], ArrowLeft: [-1, 0], KeyD: [1, 0], ArrowRight: [1, 0],
};
const STICK_PIXELS = 40;

export class Controls {
  /** Where the pointer is on the canvas, in CSS pixels. */
  pointer;
  #keys = new Set();
  #trigger;
  #stick;

  constructor(canvas) {
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && (event.code in DIRECTIONS || ["Space", "KeyF"].includes(event.code))) {
        event.preventDefault();
        this.#keys.add(event.code);
      }
    });
    canvas.addEventListener("keyup", (event) => this.#keys.delete(event.code));
    canvas.addEventListener("blur", () => {
      this.#keys.clear();
      this.#trigger = this.#stick = undefined;
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.focus();
      canvas.setPointerCapture(event.pointerId);
      if (event.pointerType === "touch" && event.offsetX < canvas.clientWidth / 3 && !this.#stick) {
        this.#stick = { id: event.pointerId, from: [event.offsetX, event.offsetY], push: [0, 0] };
      } else {
        this.#trigger = event.pointerId;
        this.pointer = [event.offsetX, event.offsetY];
      }
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.pointerId !== this.#stick?.id) {
        this.pointer = [event.offsetX, event.offsetY];
        return;
      }
      const [x, y] = this.#stick.from;
      this.#stick.push = [(event.offsetX - x) / STICK_PIXELS, (y - event.offsetY) / STICK_PIXELS];
    });
    canvas.addEventListener("lostpointercapture", (event) => {
      if (event.pointerId === this.#trigger) this.#trigger = undefined;
      if (event.pointerId === this.#stick?.id) this.#stick = undefined;
    });
  }

  /** The direction on the map, of length 1 at most. */
  get move() {
    let [x, y] = this.#stick?.push ?? [0, 0];
    for (const key of this.#keys) {
      x += DIRECTIONS[key]?.[0] ?? 0;
      y += DIRECTIONS[key]?.[1] ?? 0;
    }
    const length = Math.max(Math.hypot(x, y), 1);
    return [x / length, y / length];
  }

  get fire() {
    return this.#trigger !== undefined || this.#keys.has("KeyF");
  }

  get jump() {
    return this.#keys.has("Space");
  }
}
