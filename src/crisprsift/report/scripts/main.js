// Shows the view that the address names: #overview, #array?id=..., #systems, #sequence, #rejected, #samples or #about.
import { arrayView } from "./array.js";
import { loadResult } from "./data.js";
import { put } from "./dom.js";
import { rejectedView, samplesView } from "./lists.js";
import { overviewView } from "./overview.js";
import { systemsView } from "./systems.js";
import { sequenceView } from "./viewer.js";

// Each is built when first shown. It gives its `content`, and may have an `update(parameters)`.
const VIEWS = new Map([
  ["overview", overviewView],
  ["array", arrayView],
  ["systems", systemsView],
  ["sequence", sequenceView],
  ["rejected", rejectedView],
  ["samples", samplesView],
  ["about", () => ({})],
]);

async function start() {
  const result = await loadResult();
  const built = new Map();
  // So that coming back from an array finds the table as it was left.
  let overviewState;
  let shown;

  async function route() {
    const hash = location.hash;
    const [, wanted, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
    const name = VIEWS.has(wanted) ? wanted : "overview";
    const section = document.getElementById(`view-${name}`);
    if (!built.has(name))
      built.set(
        name,
        Promise.resolve(VIEWS.get(name)(result)).then((view) => mount(section, view)),
      );
    const view = await built.get(name);
    if (hash !== location.hash) return;

    const [previous, isReturn] = [
      shown,
      name === "overview" && overviewState?.hash === hash && shown?.name === "array",
    ];
    if (previous?.name === "overview")
      overviewState = { hash: previous.hash, scroll: scrollY, focus: document.activeElement };
    shown = { name, hash };
    for (const each of document.querySelectorAll(".view")) each.hidden = each !== section;
    for (const tab of document.querySelectorAll("nav a"))
      tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
    document.body.classList.add("ready");
    scrollTo(0, isReturn ? overviewState.scroll : 0);
    if (!isReturn) await view.update?.(new URLSearchParams(query));
    if (previous)
      (isReturn ? overviewState.focus : section.querySelector("h1")).focus({ preventScroll: true });
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  await route();
}

function mount(section, view) {
  if (view.content) put(section.querySelector(".content"), view.content);
  return view;
}

start();
