// Polls the server and fills the page. Names come from clients, so they are only ever set as text.

import * as api from "./api.js";
import { TrackMap } from "./map.js";
import { PALETTE, sparkline } from "./paint.js";
import { Views } from "./views.js";

const POLL_MS = 60;
const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const map = new TrackMap(byId("map"));
const views = new Views(byId("views"));

let listed = [];
let open = null; // The stream on show: its name, epoch, newest frame and history.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const chosenName = () => new URLSearchParams(location.hash.slice(1)).get("stream") ?? listed[0]?.name;

function showStreams() {
  const links = listed.map(({ name, tracks }) =>
    element(
      "a",
      { href: `#${new URLSearchParams({ stream: name })}`, title: name, ariaCurrent: name === chosenName() },
      element("span", {}, name),
      element("small", {}, tracks.toLocaleString()),
    ),
  );
  // Replacing a link in the middle of a click, or under the keyboard's focus, would lose it.
  if (!byId("streams").matches(":active, :has(:focus-visible)")) byId("streams").replaceChildren(...links);
  byId("name").textContent = chosenName() ?? "";
  byId("model").textContent = listed.find(({ name }) => name === chosenName())?.model ?? "";
}

function showCounts({ zones, lines }) {
  const card = (className, name, figure, note) =>
    element("div", { className }, element("span", {}, name), element("b", {}, figure), element("small", {}, note));
  const section = (title, cards) => (cards.length ? [element("h2", {}, title), ...cards] : []);
  const stay = (exits, seconds) => (exits ? ` · ${(seconds / exits).toFixed(1)} s a stay` : "");
  byId("counts").replaceChildren(
    ...section("Zones", zones.map(([name, inside, entries, exits, seconds]) => card("card", name, inside, `${entries} entered${stay(exits, seconds)}`))),
    ...section("Lines", lines.map(([name, forward, backward]) => card("card line", name, `${forward} / ${backward}`, "forward / backward"))),
  );
}

function showFigures() {
  if (!open?.frame) return;
  const { frame, history } = open;
  const now = performance.now();
  history.push({ now, tracked: frame.tracked, people: frame.ids.length, latency: frame.latencyMs });
  if (history.length > 60) history.shift();
  const before = history.at(-4) ?? history[0];
  const fps = (history.at(-1).fps = (1000 * (frame.tracked - before.tracked)) / Math.max(now - before.now, 1));
  byId("pulse").className = fps > 0 ? "live" : "";
  byId("fps").textContent = history.length > 1 ? fps.toFixed(1) : "–";
  byId("latency").textContent = frame.latencyMs.toFixed(frame.latencyMs < 10 ? 1 : 0);
  for (const [name, colour] of [["people", 1], ["fps", 3], ["latency", 2]]) {
    sparkline(byId(`${name}-history`), history.map((entry) => entry[name]), PALETTE[colour]);
  }
}

function showNothing(reason) {
  open = null;
  views.open(null);
  showCounts({ zones: [], lines: [] });
  for (const id of ["people", "fps", "latency", "dropped"]) byId(id).textContent = "–";
  byId("pulse").className = byId("warnings").textContent = "";
  byId("empty").textContent = reason;
}

async function poll() {
  const name = chosenName();
  if (name === undefined) return showNothing("No stream is open.\nStart one with footfall track --server, or from the SDK.");
  if (open?.name !== name) {
    const site = await api.site(name);
    showNothing("Waiting for the first result…");
    open = { name, history: [] };
    map.open(site);
    views.open(site);
  }
  const frame = await api.latest(name, open.frame?.tracked ?? -1);
  if (!frame) return;
  if (open.frame && (frame.epoch !== open.frame.epoch || frame.tracked < open.frame.tracked)) return showNothing("");
  open.frame = frame;
  byId("empty").textContent = "";
  byId("people").textContent = frame.ids.length.toLocaleString();
  byId("dropped").textContent = frame.dropped.toLocaleString();
  byId("warnings").textContent = frame.warnings.join("\n");
  map.show(frame);
  views.show(frame);
  showCounts(frame);
}

async function repeat(work, everyMs) {
  for (;;) {
    const pause = sleep(everyMs);
    if (!document.hidden) {
      await work().catch(async (error) => {
        showNothing(`Waiting for the stream: ${error.message}`);
        await sleep(1000);
      });
    }
    await pause;
  }
}

addEventListener("hashchange", showStreams);
repeat(async () => {
  listed = await api.streams();
  showStreams();
  showFigures();
}, 1000);
repeat(poll, POLL_MS);
