"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function makeSortable(table) {
  const heads = all("th", table);
  const collator = new Intl.Collator(undefined, { numeric: true });
  heads.forEach((head, column) => head.addEventListener("click", () => {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = head.classList.contains("number")
      ? (a, b) => a.dataset.number - b.dataset.number
      : (a, b) => collator.compare(a.textContent, b.textContent);
    heads.forEach(other => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  }));
}

// Panning and zooming move the viewBox. Returns a function that shows the whole graph again.
function makeMovable(figure) {
  const canvas = figure.querySelector(".canvas"), svg = canvas.querySelector("svg");
  const whole = svg.getAttribute("viewBox"), wholeWidth = svg.viewBox.baseVal.width;
  const fit = () => svg.setAttribute("viewBox", whole);
  const zoom = (factor, clientX, clientY) => {
    const box = svg.viewBox.baseVal;
    const at = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const shrink = Math.min(Math.max(box.width / factor, wholeWidth / 50), wholeWidth * 2) / box.width;
    const moved = [at.x + (box.x - at.x) * shrink, at.y + (box.y - at.y) * shrink, box.width * shrink, box.height * shrink];
    svg.setAttribute("viewBox", moved.join(" "));
  };
  canvas.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return; // A plain wheel scrolls the page.
    event.preventDefault();
    zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 100), event.clientX, event.clientY);
  }, { passive: false });
  let last;
  canvas.addEventListener("pointerdown", event => {
    last = event;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", event => {
    if (!canvas.hasPointerCapture(event.pointerId) || event.pointerId !== last.pointerId) return;
    const box = svg.viewBox.baseVal, scale = svg.getScreenCTM().a;
    box.x -= (event.clientX - last.clientX) / scale;
    box.y -= (event.clientY - last.clientY) / scale;
    last = event;
  });
  for (const button of all("[data-zoom]", figure)) {
    button.addEventListener("click", () => {
      const frame = canvas.getBoundingClientRect();
      zoom(Number(button.dataset.zoom), frame.x + frame.width / 2, frame.y + frame.height / 2);
    });
  }
  figure.querySelector("[data-fit]").addEventListener("click", fit);
  figure.querySelector(".buttons").hidden = false;
  addEventListener("beforeprint", fit);
  return fit;
}

// The views share one layout. The style sheet colours each, and the last line of each edge's label is swapped.
function showView(figure, view) {
  figure.dataset.view = view;
  all(".views button", figure).forEach(button => button.setAttribute("aria-pressed", button.value === view));
  for (const [id, reading] of Object.entries(JSON.parse(figure.dataset.readings))) {
    figure.querySelector(`#${id} text:last-of-type`).textContent = reading[view];
  }
}

// Each case's button names the classes of the nodes and edges on its path.
function makeLightable(figure, fit) {
  const canvas = figure.querySelector(".canvas"), unlight = figure.querySelector("[data-unlight]");
  const buttons = all("[data-lights]");
  const light = chosen => {
    const path = new Set(chosen?.dataset.lights.split(" "));
    for (const part of all(".node, .edge", canvas)) {
      part.classList.toggle("lit", [...part.classList].some(name => path.has(name)));
    }
    buttons.forEach(button => button.setAttribute("aria-pressed", button === chosen));
    canvas.classList.toggle("lighting", Boolean(chosen));
    unlight.hidden = !chosen;
    unlight.textContent = chosen ? `Path of no. ${chosen.dataset.group}: clear` : "";
  };
  for (const button of buttons) {
    button.hidden = false;
    button.addEventListener("click", () => {
      if (button.closest("#failures")) showView(figure, "failures");
      light(button);
      fit();
      const tall = figure.offsetHeight > innerHeight;
      (tall && figure.querySelector(".edge.lit.failed") || figure).scrollIntoView({ block: "center" });
    });
  }
  unlight.addEventListener("click", () => light(null));
  for (const button of all(".views button", figure)) {
    button.parentNode.hidden = false;
    button.addEventListener("click", () => {
      light(null);
      showView(figure, button.value);
    });
  }
}

// Paper cannot be clicked open.
function openForPrinting() {
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = all("details:not([open])");
    closed.forEach(details => { details.open = true; });
  });
  addEventListener("afterprint", () => closed.forEach(details => { details.open = false; }));
}

all("table.sortable").forEach(makeSortable);
all("figure:has(.canvas)").forEach(figure => makeLightable(figure, makeMovable(figure)));
openForPrinting();
