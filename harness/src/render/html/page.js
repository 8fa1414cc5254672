// Lists, filters and unfolds the cases. Text from a report enters the page only as text nodes.
//
// The whole view is in the address, after its `#`. Every control changes the address, and `render`
// draws the page from it, so Reload, Back, Forward and a pasted link all show the same thing.

/**
 * The types that `data.rs` writes. A `TextIndex` is an index into `texts`.
 * @typedef {number} TextIndex
 * @typedef {{label: string, symbol: string, class: string}} Mark
 * @typedef {{mark: number, cause: number | null, columns: number[], places: TextIndex,
 *   facts: [TextIndex, TextIndex][], timeline: [number, TextIndex, TextIndex][]}} Result
 * @typedef {{id: string, level: string, requirements: string[], marks: (number | null)[],
 *   results: Result[]}} Case
 * @typedef {{columns: {name: string, target: string, core: string}[], marks: Mark[],
 *   causes: {title: TextIndex, example: string}[], cases: Case[], texts: string[]}} Data
 * @typedef {"text" | "status" | "target" | "core" | "requirement" | "cause" | "case" | "open" | "rows"} Key
 */

const ROWS_PER_PAGE = 100;
const COPIED_MS = 1500;
/** @type {Key[]} The filters that a link or a grid cell sets, and the scope button clears. */
const SCOPE = ["requirement", "core", "cause", "case"];

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {string} selector */
const one = (selector) => all(selector)[0];
/** @type {Data} */
const { columns, marks, causes, cases, texts } = JSON.parse(one("#data").textContent);
const textBox = /** @type {HTMLInputElement} */ (one("#text"));
const targetBox = /** @type {HTMLSelectElement | undefined} */ (one("#target"));

/** @param {string} tag @param {string} className @param {(Node | string | false)[]} children */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false));
  return element;
}

// The address

const view = () => new URLSearchParams(location.hash.slice(1));

/** The address of the present view with `changes`. @param {Partial<Record<Key, string[]>>} changes */
function address(changes) {
  const next = view();
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of values) if (value) next.append(key, value);
  }
  return `#${String(next).replaceAll("%2F", "/")}`;
}

/** The changes that leave only the target and `scope`. @param {Partial<Record<Key, string[]>>} scope */
const only = (scope) => ({
  ...Object.fromEntries([...SCOPE, "text", "status", "open", "rows"].map((key) => [key, []])),
  ...scope,
});

/** Changes a filter. Keystrokes in a row make one step of history. @param {Partial<Record<Key, string[]>>} changes */
function filter(changes, typing = false) {
  const method = typing && history.state?.typing ? "replaceState" : "pushState";
  history[method]({ typing }, "", address({ rows: [], ...changes }));
  render();
}

/** Records what the reader has unfolded, with no step of history. @param {Partial<Record<Key, string[]>>} changes */
const remember = (changes) => history.replaceState(history.state, "", address(changes));

/** @param {string} className @param {string} text @param {Partial<Record<Key, string[]>>} scope */
function link(className, text, scope) {
  const element = make("a", className, text);
  element.setAttribute("href", address(only(scope)));
  return element;
}

// Filtering

/** The indexes of the columns in view. */
function chosenColumns() {
  const [target, core] = [view().get("target"), view().get("core")];
  return columns.flatMap((it, index) => ((target ?? it.target) === it.target && (core ?? it.core) === it.core ? [index] : []));
}

/** @param {Case} item @param {number[]} chosen */
const resultsIn = (item, chosen) => item.results.filter((it) => it.columns.some((column) => chosen.includes(column)));

/** The case's worst mark in these columns, or Infinity if it has none. @param {Case} item @param {number[]} chosen */
const markIn = (item, chosen) => Math.min(...chosen.map((column) => item.marks[column] ?? Infinity));

/** A test of whether anything that a case shows holds `word`. @param {string} word @param {number[]} chosen */
function showing(word, chosen) {
  // RES-1 must not find RES-10.
  const pattern = /^[a-z]+-\d+$/.test(word) && new RegExp(`${word}(?!\\d)`);
  /** @param {string} text */
  const holds = (text) => (pattern ? pattern.test(text.toLowerCase()) : text.toLowerCase().includes(word));
  const found = texts.map(holds);
  /** @param {Result} result */
  const inResult = ({ cause, places, facts, timeline }) =>
    found[places] ||
    (cause !== null && found[causes[cause].title]) ||
    facts.some(([, text]) => found[text]) ||
    timeline.some(([, who, what]) => found[who] || found[what]);
  return (/** @type {Case} */ item) =>
    [item.id, item.level, marks[markIn(item, chosen)].label, ...item.requirements].some(holds) ||
    resultsIn(item, chosen).some(inResult);
}

/** The cases that pass every filter but the status. @param {number[]} chosen */
function matching(chosen) {
  const [requirement, cause, id] = ["requirement", "cause", "case"].map((key) => view().get(key));
  const words = (view().get("text") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const tests = words.map((word) => showing(word, chosen));
  return cases.filter(
    (item) =>
      markIn(item, chosen) !== Infinity &&
      (id ?? item.id) === item.id &&
      (!requirement || item.requirements.some((it) => it === requirement || it.startsWith(`${requirement}-`))) &&
      (!cause || resultsIn(item, chosen).some((it) => it.cause === Number(cause) - 1)) &&
      tests.every((test) => test(item)),
  );
}

// Drawing

/** @type {string | undefined} The target that the causes were last drawn for. */
let targetOfCauses;

function render() {
  const [now, chosen] = [view(), chosenColumns()];
  const target = now.get("target") ?? "";
  if (textBox.value !== (now.get("text") ?? "")) textBox.value = now.get("text") ?? "";
  if (targetBox) targetBox.value = target;
  for (const cell of all("[data-target]")) cell.hidden = target !== "" && cell.dataset.target !== target;
  const scope = SCOPE.flatMap((key) => now.getAll(key).map((value) => `${key} ${value}`));
  one("#scope").hidden = scope.length === 0;
  one("#scope").textContent = `${scope.join(", ")} ✕`;

  const found = matching(chosen).map((item) => ({ item, mark: markIn(item, chosen) }));
  const statuses = now.getAll("status");
  all(".status").forEach((button, mark) => {
    button.setAttribute("aria-pressed", String(statuses.includes(marks[mark].label)));
    button.lastElementChild?.replaceChildren(String(found.filter((it) => it.mark === mark).length));
  });
  const listed = found.filter((it) => statuses.length === 0 || statuses.includes(marks[it.mark].label));
  listed.sort((a, b) => a.mark - b.mark);
  const rows = Number(now.get("rows")) || ROWS_PER_PAGE;
  one("#list").replaceChildren(...listed.slice(0, rows).map(({ item }) => caseRow(item, chosen)));
  one("#more").hidden = listed.length <= rows;
  one("#shown").textContent = `${listed.length} of ${cases.length} cases`;
  if (target !== targetOfCauses) renderCauses(target);
}

/** @param {string} target */
function renderCauses(target) {
  targetOfCauses = target;
  const chosen = columns.flatMap((it, index) => (target === "" || it.target === target ? [index] : []));
  /** @type {[Case, Result][][]} */
  const members = causes.map(() => []);
  for (const item of cases) {
    for (const result of resultsIn(item, chosen)) if (result.cause !== null) members[result.cause].push([item, result]);
  }
  all(".cause").forEach((details, index) => {
    const failures = members[index];
    details.hidden = failures.length === 0;
    if (details.hidden) return;
    const [item, result] = failures.find(([it]) => it.id === causes[index].example) ?? failures[0];
    const tally = marks.flatMap(({ label }, mark) => {
      const number = failures.filter(([, it]) => it.mark === mark).length;
      return number > 0 ? [`${number} ${label}`] : [];
    });
    details.querySelector(".tally")?.replaceChildren(tally.join(", "));
    const example = make("p", "example", "For example ", link("id", item.id, { case: [item.id] }), ". ");
    example.append(link("", "List all its cases", { cause: [String(index + 1)] }), ".");
    details.replaceChildren(details.children[0], example, explanation(result));
  });
}

/** @param {Case} item @param {number[]} chosen */
function caseRow(item, chosen) {
  const worst = marks[markIn(item, chosen)];
  const symbols = chosen.map((column) => {
    const mark = marks[item.marks[column] ?? -1] ?? { class: "neutral", symbol: "", label: "no result" };
    const symbol = make("span", `mark ${mark.class}`, mark.symbol);
    symbol.title = `${columns[column].name}: ${mark.label}`;
    return symbol;
  });
  const chips = item.requirements.map((id) => link("chip", id, { requirement: [id] }));
  const permalink = link("chip", "#", { case: [item.id] });
  permalink.title = "The address of this case";
  // A hundred rows of links would make the list too long to cross with Tab.
  for (const it of [...chips, permalink]) it.tabIndex = -1;
  const line = [
    make("span", `badge ${worst.class}`, `${worst.symbol} ${worst.label}`),
    make("code", "id", item.id),
    make("span", "covers", ...chips, item.level, permalink),
    chosen.length > 1 && make("span", "marks", ...symbols),
  ];
  const results = resultsIn(item, chosen);
  if (results.length === 0) return make("div", "case", make("div", "line", ...line));

  const details = /** @type {HTMLDetailsElement} */ (make("details", "case", make("summary", "line", ...line)));
  const fill = () => details.children.length > 1 || details.append(...results.map(explanation));
  details.open = [...view().getAll("open"), view().get("case")].includes(item.id);
  if (details.open) fill();
  details.addEventListener("toggle", () => {
    if (!details.isConnected || view().has("case")) return;
    fill();
    const others = view().getAll("open").filter((id) => id !== item.id);
    remember({ open: details.open ? [...others, item.id] : others });
  });
  return details;
}

/** @param {Result} result */
function explanation({ mark, columns: where, places, facts, timeline }) {
  const list = make("dl", "");
  for (const [name, text] of facts.map((fact) => fact.map((index) => texts[index]))) {
    const value = name === "Repeat" ? copyable(text) : [text];
    list.append(make("dt", "", name), make("dd", name.toLowerCase(), ...value));
  }
  if (timeline.length > 0) {
    const events = timeline.map(([ms, who, what]) =>
      make("li", "", ...[`${ms} ms`, texts[who], texts[what]].map((text) => make("span", "", text))),
    );
    const source = where.length > 1 && make("small", "", `On ${columns[where[0]].name}`);
    list.append(make("dt", "", "Timeline"), make("dd", "", make("ol", "timeline", ...events), source));
  }
  const heading = make("h3", "", make("b", "", marks[mark].label), ` on ${texts[places]}`);
  return make("div", `explanation ${marks[mark].class}`, heading, list);
}

/** @param {string} text */
function copyable(text) {
  const [code, button] = [make("code", "", text), make("button", "", "Copy")];
  button.addEventListener("click", async () => {
    // Where the browser keeps its clipboard from us, the selection is still there for Ctrl+C.
    getSelection()?.selectAllChildren(code);
    const copied = navigator.clipboard?.writeText(text).then(() => "Copied");
    button.textContent = (await copied?.catch(() => null)) ?? "Selected";
    setTimeout(() => button.replaceChildren("Copy"), COPIED_MS);
  });
  return [code, button];
}

// Controls

function goToCases() {
  one("#cases h2").focus({ preventScroll: true });
  one("#cases").scrollIntoView();
}

/** The grid is one stop for Tab, and the arrow keys move within it. @param {KeyboardEvent} event */
function moveInGrid(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const rows = all("#grid tbody tr").filter((it) => it.offsetParent);
  const grid = rows.map((row) => [...row.children].filter((cell) => !cell.hasAttribute("hidden")));
  const row = rows.findIndex((it) => it.contains(document.activeElement));
  const column = grid[row]?.findIndex((cell) => cell.contains(document.activeElement));
  for (let y = row + step[0], x = column + step[1]; grid[y]?.[x]; y += step[0], x += step[1]) {
    const button = grid[y][x].querySelector("button");
    if (button) return button.focus();
  }
}

const gridButtons = all("#grid button");
/** @param {EventTarget | null} stop */
function makeTabStop(stop) {
  for (const button of gridButtons) button.tabIndex = button === stop ? 0 : -1;
}
makeTabStop(gridButtons[0]);
for (const button of gridButtons) button.addEventListener("focus", () => makeTabStop(button));
one("#grid").addEventListener("keydown", moveInGrid);
for (const fold of all(".fold")) {
  const toggle = () => fold.closest("tbody")?.classList.toggle("open");
  fold.addEventListener("click", () => fold.setAttribute("aria-expanded", String(toggle())));
}
for (const cell of all(".cell")) {
  cell.addEventListener("click", () => {
    const { target, core } = columns[Number(cell.dataset.column)];
    const column = columns.length > 1 ? { target: [target], core: [core] } : {};
    filter(only({ requirement: [cell.dataset.requirement ?? ""], ...column }));
    goToCases();
  });
}
for (const [mark, button] of all(".status").entries()) {
  button.addEventListener("click", () => {
    const [pressed, { label }] = [view().getAll("status"), marks[mark]];
    filter({ status: pressed.includes(label) ? pressed.filter((it) => it !== label) : [...pressed, label] });
  });
}
one("#scope").addEventListener("click", () => {
  filter(Object.fromEntries(SCOPE.map((key) => [key, []])));
  goToCases();
});
textBox.addEventListener("input", () => filter({ text: [textBox.value] }, true));
targetBox?.addEventListener("change", () => filter({ target: [targetBox.value], core: [] }));
one("#more").addEventListener("click", () => {
  const shown = one("#list").children.length;
  remember({ rows: [String(shown + ROWS_PER_PAGE)] });
  render();
  const firstNew = all("#list > *")[shown];
  firstNew.tabIndex = -1;
  firstNew.focus();
});
addEventListener("click", (event) => {
  const href = event.target instanceof HTMLAnchorElement && event.target.getAttribute("href");
  if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", href);
  render();
  goToCases();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === textBox) return;
  event.preventDefault();
  textBox.focus();
});
addEventListener("popstate", render);

render();
one(".cause:not([hidden])")?.toggleAttribute("open");
if ([...SCOPE, "text", "status"].some((key) => view().has(key))) goToCases();
