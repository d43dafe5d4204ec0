"use strict";

// The black figures serve both sides, as the white ones are hollow. U+FE0E keeps a pawn from becoming an emoji.
const FIGURES = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟\uFE0E" };

function element(className, text = "") {
  return Object.assign(document.createElement("div"), { className, textContent: text });
}

// One game. A step is an element with a board: the section for the start, a move, or a move of a better line.
class Viewer {
  constructor(section) {
    this.section = section;
    this.mainLine = [section, ...section.querySelectorAll(".move")];
    this.step = section;
    this.isFlipped = false;
    section.addEventListener("click", (event) => this.click(event));
  }

  click({ target, clientX }) {
    const button = target.closest("button");
    const graph = target.closest(".graph")?.getBoundingClientRect();
    if (button?.dataset.key) this.press(button.dataset.key);
    else if (button) this.go(button);
    else if (graph) this.go(this.mainLine[Math.round(((clientX - graph.left) / graph.width) * (this.mainLine.length - 1))]);
    else if (target.closest(".board")) this.press("ArrowRight");
  }

  // Returns whether the key means anything.
  press(key) {
    if (key === "f") this.isFlipped = !this.isFlipped;
    const steps = { ArrowLeft: this.previous(), ArrowRight: this.next(), Home: this.section, End: this.mainLine.at(-1), f: this.step };
    if (key in steps) this.go(steps[key]);
    return key in steps;
  }

  // The place in the main line of the step, or of the move that it improves on.
  ply() {
    return this.mainLine.indexOf(this.step.closest("li")?.firstElementChild ?? this.section);
  }

  previous() {
    return (this.step.closest(".better") && this.step.previousElementSibling.closest("button")) || this.mainLine[this.ply() - 1];
  }

  next() {
    return this.step.closest(".better") ? this.step.nextElementSibling : this.mainLine[this.ply() + 1];
  }

  go(step) {
    if (!step) return;
    this.step.removeAttribute("aria-current");
    this.step = step;
    step.setAttribute("aria-current", "step");
    if (step !== this.section) step.scrollIntoView({ block: "nearest" });
    this.draw();
  }

  draw() {
    const board = this.section.querySelector(".board");
    const { look } = this.section.dataset;
    this.section.querySelector(".cursor").setAttribute("d", `M${this.ply()} 0v100`);
    if (look === "text") return board.replaceChildren(this.step.dataset.board);
    const [rows, before] = [this.step, this.previous() ?? this.step].map((step) => step.dataset.board.split("/"));
    const inOrder = (count) => Array.from({ length: count }, (_, place) => (this.isFlipped ? count - 1 - place : place));
    const columns = inOrder(rows[0].length);
    const point = (x, y) => {
      const holds = rows[y][x];
      const cell = element("point", look === "chequered" ? FIGURES[holds.toLowerCase()] : "");
      const isNew = look === "chequered" ? holds !== before[y][x] : "XO".includes(holds) && ".!".includes(before[y][x]);
      cell.dataset.holds = holds;
      cell.classList.toggle("dark", (x + y) % 2 === 1);
      cell.classList.toggle("white", holds !== holds.toLowerCase());
      cell.classList.toggle("changed", isNew);
      return cell;
    };
    const row = (y) => [element("label", look === "discs" ? y + 1 : rows.length - y), ...columns.map((x) => point(x, y))];
    const letters = columns.map((x) => element("label", String.fromCharCode(97 + x)));
    board.style.gridTemplateColumns = `1.1rem repeat(${columns.length}, 1fr)`;
    board.replaceChildren(...inOrder(rows.length).flatMap(row), element("label"), ...letters);
  }
}

const viewers = [...document.querySelectorAll("section")].map((section) => new Viewer(section));
const chooser = document.querySelector("select");
const chosen = () => viewers[chooser.selectedIndex];

function showChosen() {
  for (const viewer of viewers) viewer.section.hidden = viewer !== chosen();
  document.title = chosen().section.querySelector("h1").textContent;
  chosen().draw();
}

chooser.append(...viewers.map(({ section }, place) => new Option(`${place + 1}. ${section.querySelector("h1").textContent}`)));
chooser.hidden = viewers.length < 2;
chooser.addEventListener("change", showChosen);
document.addEventListener("keydown", (event) => {
  if (!event.altKey && !event.ctrlKey && !event.metaKey && chosen().press(event.key)) event.preventDefault();
});
showChosen();
