// The arena from above. The server decides everything; this draws what it says,
// moving smoothly from each state to the next, and sends the player's input.

import { Controls } from "./controls.js";

const STEP_MS = 25;
const RADIUS = 15;
const EYE = 50;
/** How much of the map fits across the canvas's shorter side. */
const VIEW_UNITS = 1300;
const COLOURS = { floor: "#131a23", grid: "#1c2531", box: "#344258", low: "#222d3c", me: "#34c98a", bot: "#ff7a76", other: "#c9a6ff", ct: "#63aaff", t: "#f29a55" };

const radians = (degrees) => (degrees * Math.PI) / 180;
const rounded = (value) => Math.round(value * 100) / 100;

/** How far a ray on the floor goes before it is in a rectangle. */
function reach(from, angle, [left, bottom, right, top]) {
  const span = (start, speed, low, high) => [(low - start) / speed, (high - start) / speed].sort((a, b) => a - b);
  const x = span(from.x, Math.cos(angle), left, right);
  const y = span(from.y, Math.sin(angle), bottom, top);
  const [enter, leave] = [Math.max(x[0], y[0]), Math.min(x[1], y[1])];
  return enter < leave && leave > 0 ? Math.max(enter, 0) : Infinity;
}

export class Arena {
  weapon = { range: 768, cap: 200 };
  #canvas; #controls; #send; #labels; #me; #map; #sent; #timer;
  #latest = new Map();
  #from = new Map();
  #receivedAt = 0;
  #camera = { x: 0, y: 0 };

  constructor(canvas, send) {
    this.#canvas = canvas;
    this.#controls = new Controls(canvas);
    this.#send = send;
  }

  get isRunning() {
    return this.#map !== undefined;
  }

  nameOf(id) {
    return this.#latest.get(id)?.name ?? `player ${id}`;
  }

  reset(playerId, labels) {
    this.stop();
    this.#me = playerId;
    this.#labels = labels;
  }

  start(map) {
    this.stop();
    this.#map = map;
    this.#canvas.hidden = false;
    this.#timer = setInterval(() => this.#sendInput(), STEP_MS);
    const frame = () => {
      if (this.#map !== map) return;
      this.#draw();
      requestAnimationFrame(frame);
    };
    frame();
  }

  stop() {
    clearInterval(this.#timer);
    this.#map = this.#sent = undefined;
    this.#latest = new Map();
    this.#canvas.hidden = true;
  }

  receive(state) {
    this.#from = new Map(this.#players().map((player) => [player.id, player.position]));
    this.#latest = new Map(state.players.map((player) => [player.id, player]));
    this.#receivedAt = performance.now();
    const health = this.#latest.get(this.#me)?.health;
    this.#canvas.ariaLabel = `The arena, from above. ${health === undefined ? "You are watching" : `Your health is ${Math.ceil(health)}`}.`;
  }

  /** Everyone, on the way from where they were last drawn. A respawn is a jump. */
  #players() {
    const share = Math.min((performance.now() - this.#receivedAt) / STEP_MS, 1);
    return [...this.#latest.values()].map((player) => {
      const [from, to] = [this.#from.get(player.id), player.position];
      if (!from || Math.hypot(to.x - from.x, to.y - from.y) > 100) return player;
      const between = (axis) => from[axis] + (to[axis] - from[axis]) * share;
      return { ...player, position: { x: between("x"), y: between("y"), z: between("z") } };
    });
  }

  get #scale() {
    return Math.min(this.#canvas.clientWidth, this.#canvas.clientHeight) / VIEW_UNITS;
  }

  /** The camera is on the player, so the pointer's angle from the middle is their aim. */
  #yaw(me) {
    const { pointer } = this.#controls;
    if (!pointer) return me.yaw;
    return (Math.atan2(this.#canvas.clientHeight / 2 - pointer[1], pointer[0] - this.#canvas.clientWidth / 2) * 180) / Math.PI;
  }

  #sendInput() {
    const me = this.#latest.get(this.#me);
    if (!me) return;
    const { move: [x, y], fire, jump } = this.#controls;
    const yaw = rounded(this.#yaw(me));
    const [cos, sin] = [Math.cos(radians(yaw)), Math.sin(radians(yaw))];
    const input = { forward: rounded(x * cos + y * sin), right: rounded(x * sin - y * cos), yaw, pitch: 0, jump, fire };
    // A respawn turns the player, so the input is sent again then.
    if (JSON.stringify(input) !== this.#sent || Math.abs(me.yaw - yaw) > 1) {
      this.#sent = JSON.stringify(input);
      this.#send(input);
    }
  }

  #draw() {
    const canvas = this.#canvas;
    const pen = canvas.getContext("2d");
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const players = this.#players();
    const me = players.find((player) => player.id === this.#me);
    const scale = this.#scale * devicePixelRatio;
    this.#camera = me?.position ?? this.#camera;
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(scale, 0, 0, -scale, width / 2 - this.#camera.x * scale, height / 2 + this.#camera.y * scale);
    this.#drawMap(pen);
    const aimed = players.map((player) => (player === me ? { ...me, yaw: this.#yaw(me) } : player));
    for (const player of aimed) if (player.firing) this.#drawBeam(pen, player, players);
    for (const player of aimed) this.#drawPlayer(pen, player);
    if (me) this.#drawHealth(pen, me);
  }

  #drawMap(pen) {
    const { width, depth, boxes } = this.#map;
    pen.fillStyle = COLOURS.floor;
    pen.fillRect(-width / 2, -depth / 2, width, depth);
    pen.fillStyle = COLOURS.grid;
    for (let x = -width / 2; x < width / 2; x += 128) pen.fillRect(x, -depth / 2, 2, depth);
    for (let y = -depth / 2; y < depth / 2; y += 128) pen.fillRect(-width / 2, y, width, 2);
    Object.assign(pen, { strokeStyle: COLOURS.box, lineWidth: 8 });
    pen.strokeRect(-width / 2 - 4, -depth / 2 - 4, width + 8, depth + 8);
    for (const { min, max } of boxes) {
      pen.fillStyle = max.z > EYE ? COLOURS.box : COLOURS.low;
      pen.fillRect(min.x, min.y, max.x - min.x, max.y - min.y);
    }
  }

  #colourOf(player) {
    return COLOURS[this.#labels.get(player.id)?.side] ?? COLOURS[player.id === this.#me ? "me" : player.bot ? "bot" : "other"];
  }

  #drawBeam(pen, shooter, players) {
    const [from, angle] = [shooter.position, radians(shooter.yaw)];
    const [x, y] = [this.#map.width / 2, this.#map.depth / 2];
    const obstacles = [
      [-2 * x, y, 2 * x, 2 * y], [-2 * x, -2 * y, 2 * x, -y], [x, -y, 2 * x, y], [-2 * x, -y, -x, y],
      ...this.#map.boxes.filter(({ min, max }) => max.z > from.z + EYE && min.z < from.z + EYE).map(({ min, max }) => [min.x, min.y, max.x, max.y]),
      ...players.filter((player) => player.alive && player.id !== shooter.id)
        .map(({ position: at }) => [at.x - RADIUS, at.y - RADIUS, at.x + RADIUS, at.y + RADIUS]),
    ];
    const length = Math.min(this.weapon.range, ...obstacles.map((obstacle) => reach(from, angle, obstacle)));
    for (const [lineWidth, globalAlpha] of [[12, 0.2], [3, 1]]) {
      Object.assign(pen, { lineWidth, globalAlpha, strokeStyle: this.#colourOf(shooter), lineCap: "round" });
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(from.x + Math.cos(angle) * length, from.y + Math.sin(angle) * length);
      pen.stroke();
    }
  }

  #drawPlayer(pen, player) {
    const radius = RADIUS * (1.15 + player.position.z / 150);
    pen.save();
    pen.translate(player.position.x, player.position.y);
    Object.assign(pen, { globalAlpha: player.alive ? 1 : 0.25, fillStyle: this.#colourOf(player) });
    pen.beginPath();
    pen.arc(0, 0, radius, radians(player.yaw + 45), radians(player.yaw - 45));
    pen.lineTo(Math.cos(radians(player.yaw)) * radius * 1.6, Math.sin(radians(player.yaw)) * radius * 1.6);
    pen.fill();
    pen.scale(1 / this.#scale, -1 / this.#scale); // labels are sized in pixels
    const top = -radius * this.#scale - 12;
    pen.fillRect(-22, top, 44 * Math.min(player.health / this.weapon.cap, 1), 4);
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", fillStyle: "#e6ebf2" });
    pen.fillText(`${player.name} ${Math.ceil(player.health)}`, 0, top - 5, 200);
    pen.restore();
  }

  #drawHealth(pen, me) {
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { font: "600 34px system-ui, sans-serif", fillStyle: me.health > this.weapon.cap / 4 ? COLOURS.me : COLOURS.bot });
    pen.fillText(me.alive ? `+ ${Math.ceil(me.health)}` : "Dead", 16, this.#canvas.clientHeight - 18);
  }
}
