// Helpers that build HTML and SVG. The scripts are joined in the order of their names.
// Text enters the page only as text nodes, so users' text is never read as markup.
"use strict";

const LINE_HEIGHT = 14;

/** Replaces a node's children. Lists are flattened, and null and false are left out. */
function setChildren(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  setChildren(withAttributes(document.createElement(tag), attributes), children);
const svg = (tag, attributes = {}, ...children) =>
  setChildren(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
const dataOf = (view) => JSON.parse(document.getElementById(`data-${view}`).textContent);

const distinct = (items) => [...new Set(items)];
const greatest = (numbers, least = 0) => numbers.reduce((one, other) => Math.max(one, other), least);
const numberFormats = [];
const formatted = (number, digits = 3) =>
  (numberFormats[digits] ??= new Intl.NumberFormat("en", { maximumFractionDigits: digits })).format(number);

const collapsible = (title, ...children) => html("details", { class: "card" }, html("summary", {}, title), children);
const definitions = (entries) => html("dl", {}, entries.map(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]));

const BADGES = {
  good: { sign: "✓", words: ["ok", "solved", "exact", "passed", "finished"] },
  warn: { sign: "▲", words: ["logical", "physical", "slow", "invented"] },
  bad: { sign: "✕", words: ["both", "overloaded", "missed", "invalid", "failed", "stalled", "unfinished"] },
};

/** An outcome as a coloured word, with a sign for readers who cannot tell the colours apart. */
function badge(word) {
  const [tone, { sign }] = Object.entries(BADGES).find(([, { words }]) => words.includes(word)) ?? ["", { sign: "?" }];
  return word && html("span", { class: `badge ${tone}` }, html("span", { "aria-hidden": true }, `${sign} `), word);
}

const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });
const label = (x, y, text, anchor = "start", kind = null) =>
  svg("text", { x, y, dy: ".35em", "text-anchor": anchor, class: kind }, text);
/** Lines of text, centred on `y`. */
const labelLines = (x, y, lines, kind = "strong") =>
  lines.map((text, index) => label(x, y + (index - (lines.length - 1) / 2) * LINE_HEIGHT, text, "start", kind));
const picture = (width, height, description, ...children) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description }, children);

/** Each entry is a mark, drawn 28 pixels wide around y = 0, and what it means. */
const legend = (entries) => html("ul", { class: "legend" }, entries.map(([mark, meaning]) =>
  html("li", {}, svg("svg", { width: 28, height: 14, viewBox: "0 -7 28 14", "aria-hidden": true }, mark), meaning)));

let textMeasurer;
function textWidth(text) {
  textMeasurer ??= Object.assign(document.createElement("canvas").getContext("2d"), {
    font: `11.5px ${getComputedStyle(document.body).fontFamily}`,
  });
  return textMeasurer.measureText(text).width;
}

/** Breaks a text into lines that fit `width`: after a space, / _ . or - where it can, else between letters. */
function wrapped(text, width) {
  const parts = text.split(/(?<=[ /_.-])/).flatMap((part) => (textWidth(part) > width ? [...part] : part));
  const lines = [""];
  for (const part of parts) {
    if (lines.at(-1) && textWidth(lines.at(-1) + part) > width) lines.push("");
    lines[lines.length - 1] += part;
  }
  return lines;
}

/** A box that `drawVisible` fills with `draw(width)`, so that text keeps its size on any screen. */
const responsive = (draw) => Object.assign(html("div", { class: "drawing" }), { draw });

function drawVisible() {
  for (const box of document.querySelectorAll(".drawing")) {
    const width = box.clientWidth;
    if (width && width !== box.drawnWidth) setChildren(box, box.draw((box.drawnWidth = width)));
  }
}
