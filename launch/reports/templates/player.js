// Plays the reels that packing.py wrote. A mark is a colour, an opacity or a text, a size, then points.
"use strict";
const { frame_s, actions, reels } = JSON.parse(document.getElementById("reels").textContent);
const [play, slider, speed] = ["play", "frame", "speed"].map((id) => document.getElementById(id));
const figures = document.querySelectorAll("#replay figure");
const HOLD_S = 1, PIXELS = 960;
let timer = null;

function draw(canvas, frame, marks) {
  const scale = PIXELS / frame.size[0];
  [canvas.width, canvas.height] = [PIXELS, frame.size[1] * scale];
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  for (const [colour, detail, size, ...points] of frame.marks.map((number) => marks[number])) {
    pen.fillStyle = pen.strokeStyle = colour;
    if (typeof detail === "string") {
      Object.assign(pen, { globalAlpha: 1, font: `${size}px system-ui, sans-serif` });
      pen.fillText(detail, ...points);
      continue;
    }
    Object.assign(pen, { globalAlpha: detail, lineWidth: size });
    pen.beginPath();
    for (let n = 0; n < points.length; n += 2) pen.lineTo(points[n], points[n + 1]);
    if (size) pen.stroke();
    else pen.fill();
  }
}

function bars({ values, action }) {
  if (!values || values.length !== actions.length) return [];
  const known = values.filter((value) => value !== null);
  const low = Math.min(...known), span = Math.max(...known) - low || 1;
  return values.flatMap((value, n) => {
    const [name, bar, number] = ["span", "i", "span"].map((tag) => document.createElement(tag));
    name.textContent = actions[n];
    bar.className = actions[n] === action ? "taken" : "";
    bar.style.width = `${value === null ? 0 : 2 + (98 * (value - low)) / span}%`;
    number.textContent = value ?? "–";
    return [name, bar, number];
  });
}

function show() {
  reels.forEach(({ frames, marks }, n) => {
    const frame = frames[Math.min(slider.valueAsNumber, frames.length - 1)];
    const part = (name) => figures[n].querySelector(name);
    draw(part("canvas"), frame, marks);
    part(".status").textContent = frame.status;
    part(".choice").textContent = [frame.behaviour, frame.action].filter(Boolean).join(": ");
    part(".reason").textContent = frame.reason;
    const values = part(".values");
    values.style.minHeight = `${values.offsetHeight}px`; // So that the page never jumps.
    values.replaceChildren(...bars(frame));
  });
}

function advance() {
  slider.value = (slider.valueAsNumber + 1) % (Number(slider.max) + 1);
  show();
  const wait_s = slider.value === slider.max ? HOLD_S : frame_s / speed.value;
  timer = setTimeout(advance, 1000 * wait_s);
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = playing ? setTimeout(advance, 1000 * frame_s) : null;
  play.textContent = playing ? "Pause" : "Play";
}

slider.max = Math.max(...reels.map(({ frames }) => frames.length)) - 1;
slider.oninput = () => { setPlaying(false); show(); };
play.onclick = () => setPlaying(timer === null);
show();
setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
