// Our own drawings of blocks, seen from above, each in a square of 16 with its front at the top.
const STONE = "#8f959c";
const WOOD = "#b98d55";
const COLOURS = { 2: "#79a857", 3: "#96704d", 5: WOOD, 12: "#dccf9b", 13: "#9c9390", 17: "#7a5c36", 18: "#4f8a3c", 20: "#bfe0ea",
  24: "#d3c58e", 35: "#dcdcdc", 41: "#f0c93a", 42: "#d3d6d9", 45: "#a85a47", 49: "#352a4d", 57: "#5fd6d0", 87: "#8a3f3c" };
const TURNS = { "-z": 0, "+x": 90, "+z": 180, "-x": 270 };

const box = (x, y, width, height, colour, more) => svg("rect", { x, y, width, height, fill: colour, ...more });
const disc = (cx, cy, r, colour) => svg("circle", { cx, cy, r, fill: colour });
const line = (d, colour, width) => svg("path", { d, stroke: colour, "stroke-width": width, fill: "none" });
const block = (colour) => box(0.5, 0.5, 15, 15, colour, { rx: 1.5 });
const glow = (on) => (on ? "var(--live)" : "var(--dead)");
const lettered = (colour, letter) => [block(colour), svg("text", { x: 8, y: 11.5, "text-anchor": "middle", style: "fill:#fff" }, letter)];

function piston({ facing, on }, face) {
  if (facing === "+y") return [block(STONE), box(2.5, 2.5, 11, 11, on ? "#555a60" : face), line("M5 8h6M8 5v6", "#fff", 1.4)];
  if (facing === "-y") return [block(STONE), disc(8, 8, 4.5, face), line("M5 8h6", "#fff", 1.4)];
  return [box(0.5, 4, 15, 11.5, "#6f757c", { rx: 1 }), on ? box(6, 0, 4, 6, WOOD) : box(0.5, 0.5, 15, 4, face), line("M5 12l3-4l3 4", "#fff", 1.4)];
}

// Bits 2 to 5 of `links` are -z, +z, -x and +x. One link runs on straight, and none points every way.
function dust({ on }, links) {
  const arms = ["V0", "V16", "H0", "H16"].filter((_, side) => links & (4 << side) || !(links & ~(4 << (side ^ 1))));
  return [line(arms.map((arm) => "M8 8" + arm).join(""), glow(on), 2.6), disc(8, 8, 2.4, glow(on))];
}

const SHAPES = {
  air: () => [],
  dust,
  solid: ({ id }) => [block(COLOURS[id] ?? "var(--solid)")],
  other: ({ id }) => [box(2.5, 2.5, 11, 11, COLOURS[id] ?? "none", { rx: 2, stroke: "var(--muted)", "stroke-width": 0.8 })],
  liquid: ({ on }) => [box(0, 0, 16, 16, on ? "#f08a24" : "#4f8fe0", { opacity: 0.6 })],
  lever: ({ on }) => [box(4, 6, 8, 9, "#6f757c", { rx: 1 }), line(on ? "M8 11L12 3" : "M8 11L4 3", WOOD, 2.2), disc(on ? 12 : 4, 3, 2.2, glow(on))],
  button: ({ on }) => [box(4, on ? 13 : 11, 8, on ? 3 : 5, on ? glow(true) : STONE, { rx: 1 })],
  plate: ({ id, on }) => [box(2, 2, 12, 12, id === 72 ? WOOD : STONE, { rx: 2, stroke: glow(on), "stroke-width": 1.4 })],
  torch: ({ on, facing }) => [line(facing === "+y" ? "M4 8h8M8 4v8" : "M8 16V8", WOOD, 2.2), disc(8, 8, 3.2, glow(on))],
  repeater: ({ on }) => [block("#c9cbcd"), svg("path", { d: "M8 2.5l5 6.5h-3.5v4.5h-3v-4.5h-3.5z", fill: glow(on) })],
  piston: (look) => piston(look, WOOD),
  "sticky-piston": (look) => piston(look, "#6db553"),
  head: ({ on, facing }) => (facing in TURNS ? [box(6, 3, 4, 13, WOOD), box(0.5, 0.5, 15, 4, on ? "#6db553" : WOOD)] : [block(on ? "#6db553" : WOOD)]),
  moving: () => [box(1.5, 1.5, 13, 13, "none", { stroke: "var(--ink)", "stroke-dasharray": "2.5 1.5" })],
  door: ({ id }) => [box(0, 0, 16, 4, id === 71 ? "#aab0b7" : WOOD, { stroke: "var(--muted)", "stroke-width": 0.6 })],
  trapdoor: ({ on }) => (on ? [box(0, 0, 16, 3, WOOD)] : [block(WOOD), line("M8 1v14M1 8h14", "#7a5c36", 1.5)]),
  "note-block": () => lettered("#7a5c36", "♪"),
  dispenser: () => [block("#6f757c"), disc(8, 4.5, 2.6, "#23272c")],
  tnt: () => lettered("#c8372d", "T"),
  rail: ({ id, on }) => [line("M2 3h12M2 8h12M2 13h12", id === 66 ? WOOD : glow(on), 1.8), line("M4.5 0v16M11.5 0v16", STONE, 1.5)],
};

function drawBlock(look, links) {
  return svg("g", { transform: `rotate(${TURNS[look.facing] ?? 0} 8 8)` }, SHAPES[look.shape](look, links));
}
