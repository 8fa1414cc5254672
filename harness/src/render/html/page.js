"use strict";
// Lists, filters and unfolds the cases. Text from a report enters the page only as text nodes.

const PAGE = 100;

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const { columns, looks, requirements, cases, texts } = JSON.parse(one("#data").textContent);
const statusButtons = all(".status");
const filter = { statuses: new Set(), scope: null, column: null };
let matches = [];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

// A test of whether a case's name, or anything that is told of it, holds `word`.
function holding(word) {
  const holds = (text) => text.toLowerCase().includes(word);
  const found = texts.map(holds);
  const tells = ({ why, note, findings }) =>
    found[why] || found[note] || findings.some(([expected, seen]) => found[expected] || found[seen]);
  return (item) => [item.id, item.level, ...item.requirements].some(holds) || item.accounts.some(tells);
}

// A case's look in the chosen column, or else its worst in any. Looks are sorted from the worst.
const lookOf = (item) =>
  filter.column === null ? Math.min(...item.looks.filter(Number.isInteger)) : item.looks[filter.column];

function refresh() {
  const tests = one("#text").value.toLowerCase().split(/\s+/).filter(Boolean).map(holding);
  const isInScope = (id) => id === filter.scope || id.startsWith(`${filter.scope}-`);
  const counts = looks.map(() => 0);
  matches = cases.filter((item) => {
    if (filter.scope && !item.requirements.some(isInScope)) return false;
    if (!tests.every((test) => test(item))) return false;
    const look = lookOf(item);
    if (look === null) return false;
    counts[look] += 1;
    return filter.statuses.size === 0 || filter.statuses.has(look);
  });
  matches.sort((a, b) => lookOf(a) - lookOf(b));

  statusButtons.forEach((button, look) => {
    button.setAttribute("aria-pressed", filter.statuses.has(look));
    button.querySelector("b").textContent = counts[look];
  });
  one("#scope").hidden = !filter.scope;
  one("#scope").textContent = `${filter.scope} on ${columns[filter.column]} ✕`;
  one("#list").replaceChildren();
  showMore();
}

function showMore() {
  const list = one("#list");
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map(row));
  one("#more").hidden = list.children.length === matches.length;
  one("#shown").textContent = `${matches.length} of ${cases.length} cases`;
}

function row(item) {
  const worst = looks[lookOf(item)];
  const marks = item.looks.map((index, column) => {
    const look = looks[index] ?? { tone: "quiet", glyph: "", label: "no result" };
    const mark = make("span", `mark ${look.tone}`, look.glyph);
    mark.title = `${columns[column]}: ${look.label}`;
    return mark;
  });
  const line = [
    make("span", `badge ${worst.tone}`, worst.label),
    make("code", "id", item.id),
    make("span", "covers", `${item.requirements.join(" ")} · ${item.level}`),
    columns.length > 1 && make("span", "marks", ...marks),
  ];
  if (item.accounts.length === 0) return make("div", "case", make("div", "line", ...line));

  const details = make("details", "case", make("summary", "line", ...line));
  details.addEventListener("toggle", () => details.append(...item.accounts.map(account)), { once: true });
  return details;
}

function account({ look, columns: where, places, why, note, repeat, findings, timeline }) {
  const { tone, label } = looks[look];
  const facts = make("dl");
  const fact = (name, className, ...value) =>
    facts.append(make("dt", "", name), make("dd", className, ...value));

  if (why !== null) fact("Why", "", texts[why]);
  if (note !== null) fact("Note", "", texts[note]);
  findings.forEach(([expected, seen, broken], index) => {
    fact("Expected", "expected", texts[expected]);
    fact("Seen", "seen", texts[seen]);
    if (broken !== null && broken !== findings[index + 1]?.[2]) {
      const id = texts[broken];
      fact(id, "", Object.hasOwn(requirements, id) && requirements[id]);
    }
  });
  if (repeat !== null) fact("Repeat", "repeat", ...copyable(texts[repeat]));
  if (timeline.length > 0) {
    const moment = ([ms, who, what]) =>
      make("tr", "", ...[`${ms} ms`, texts[who], texts[what]].map((text) => make("td", "", text)));
    const source = where.length > 1 && make("caption", "", `On ${columns[where[0]]}`);
    fact("Timeline", "", make("table", "timeline", source, ...timeline.map(moment)));
  }
  return make("div", `account ${tone}`, make("h3", "", make("b", "", label), ` on ${texts[places]}`), facts);
}

function copyable(text) {
  const [code, button] = [make("code", "", text), make("button", "", "Copy")];
  button.addEventListener("click", async () => {
    // Where the browser keeps its clipboard from us, the selection is still there for Ctrl+C.
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(text).then(() => (button.textContent = "Copied"), () => {});
  });
  return [code, button];
}

function narrow(scope, column) {
  Object.assign(filter, { scope, column });
  filter.statuses.clear();
  one("#text").value = "";
  refresh();
  one("#cases h2").focus({ preventScroll: true });
  one("#cases").scrollIntoView();
}

// The grid is one stop for Tab, and the arrow keys move within it.
function steer(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const rows = all("#grid tbody tr").filter((it) => it.offsetParent);
  const cell = event.target.closest("td, th");
  let [y, x] = [rows.indexOf(cell.parentElement), cell.cellIndex];
  while (rows[(y += step[0])]?.cells[(x += step[1])]) {
    const button = rows[y].cells[x].querySelector("button");
    if (button) return button.focus();
  }
}

const gridButtons = all("#grid button");
const makeTabStop = (stop) => gridButtons.forEach((it) => (it.tabIndex = it === stop ? 0 : -1));
makeTabStop(gridButtons[0]);
one("#grid").addEventListener("focusin", (event) => makeTabStop(event.target));
one("#grid").addEventListener("keydown", steer);
for (const fold of all(".fold")) {
  fold.addEventListener("click", () =>
    fold.setAttribute("aria-expanded", fold.closest("tbody").classList.toggle("open")),
  );
}
for (const cell of all(".cell")) {
  cell.addEventListener("click", () => narrow(cell.dataset.scope, Number(cell.dataset.column)));
}
statusButtons.forEach((button, look) =>
  button.addEventListener("click", () => {
    if (!filter.statuses.delete(look)) filter.statuses.add(look);
    refresh();
  }),
);
one("#scope").addEventListener("click", () => narrow(null, null));
one("#text").addEventListener("input", refresh);
one("#more").addEventListener("click", () => {
  const last = one("#list").lastChild;
  showMore();
  last.nextSibling.tabIndex = -1;
  last.nextSibling.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === one("#text")) return;
  event.preventDefault();
  one("#text").focus();
});

refresh();
one("#list details:first-child:has(.badge.bad)")?.toggleAttribute("open");
