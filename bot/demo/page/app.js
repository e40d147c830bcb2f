import { blocks, make, mrkdwn } from "./blocks.js";

const HOME = "home";
const $ = (selector) => document.querySelector(selector);
const here = { person: "asker", room: "", thread: "" };
const drawn = new WeakMap();
let view;
let problem = "";

// Draws a node only when what it shows has changed, so that focus and typing survive.
function draw(node, shown, children) {
  const key = JSON.stringify(shown, (name, value) => (name === "state" ? undefined : value));
  if (drawn.get(node) === key) return false;
  drawn.set(node, key);
  const focused = node.contains(document.activeElement);
  node.replaceChildren(...children().filter(Boolean));
  if (focused) (node.querySelector("[aria-current=true]") ?? node).focus({ preventScroll: true });
  return true;
}

function confirmed({ title, text, confirm, deny }) {
  const dialog = $("#confirm");
  dialog.returnValue = "";
  dialog.replaceChildren(make("form", { method: "dialog" },
    make("h2", { id: "confirm-title" }, title.text), make("p", {}, text.text),
    make("div", { className: "row end" }, make("button", { value: "" }, deny.text),
      make("button", { value: "yes", className: "primary" }, confirm.text))));
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue); });
}

async function send(act, confirmation) {
  if (confirmation && !(await confirmed(confirmation))) return;
  const reply = await fetch("/act", { method: "POST", body: JSON.stringify({ person: here.person, ...act }) });
  problem = reply.ok ? "" : await reply.text();
  await refresh();
}

function go(changes) {
  Object.assign(here, { thread: "" }, changes);
  if (here.room === HOME) send({ do: "home" });
  return refresh();
}

function message(shown) {
  const thread = shown.parent ?? shown.id;
  const onclick = () => { go({ thread }); $("#text").focus(); };
  const body = shown.blocks.length ? blocks(shown, view.names, send) : [mrkdwn(shown.text, view.names)];
  const answerable = here.room !== "moderators" && shown.blocks.some((block) => block.type === "actions");
  return [
    make("h2", {}, view.names[shown.user], shown.private && make("small", {}, " only visible to you")),
    ...body,
    answerable && make("button", { type: "button", className: "link", onclick }, "Reply in thread"),
  ];
}

function drawLog() {
  const log = $("#log");
  if (here.room === HOME) {
    draw(log, [view.home], () => (view.home ? [make("article", {}, ...blocks(view.home, view.names, send))] : []));
    return;
  }
  draw(log, [here.person, here.room], () => []);
  const all = view.rooms[here.room] ?? [];
  const inThread = (shown) => all.some((other) => other.id === shown.parent);
  const ordered = all.filter((shown) => !inThread(shown))
    .flatMap((root) => [root, ...all.filter((shown) => shown.parent === root.id)]);
  for (const node of [...log.children]) if (!all.some((shown) => shown.id === node.id)) node.remove();
  ordered.forEach((shown, position) => {
    const node = document.getElementById(shown.id) ?? make("article", { id: shown.id, tabIndex: -1 });
    node.className = `${shown.bot ? "bot" : "person"} ${inThread(shown) ? "reply" : ""}`;
    if (log.children[position] !== node) log.insertBefore(node, log.children[position] ?? null);
    if (draw(node, shown, () => message(shown))) node.scrollIntoView({ block: "start" });
  });
}

function drawModal() {
  const dialog = $("#modal");
  const { modal } = view;
  const onsubmit = (event) => {
    event.preventDefault();
    send({ do: "submit", entries: Object.fromEntries([...dialog.querySelectorAll("textarea")].map((box) => [box.name, box.value])) });
  };
  draw(dialog, [modal], () => [modal && make("form", { onsubmit },
    make("h2", { id: "modal-title", tabIndex: -1, autofocus: true }, modal.title.text), ...blocks(modal, view.names, send),
    make("div", { className: "row end" },
      make("button", { type: "button", onclick: () => send({ do: "close" }) }, modal.close.text),
      modal.submit && make("button", { className: "primary" }, modal.submit.text)))]);
  if (modal && !dialog.open) dialog.showModal();
  if (!modal) dialog.close();
}

async function refresh() {
  const { person } = here;
  try {
    const latest = await (await fetch(`/view/${person}`)).json();
    if (person !== here.person) return;
    view = latest;
  } catch {
    $("#status").textContent = "The demo has stopped. Run quandary demo again.";
    return;
  }
  const rooms = [...Object.keys(view.rooms), HOME];
  const title = (room) => ({ "": "Direct messages", [HOME]: "Home" })[room] ?? `#${room}`;
  draw($("#rooms"), [rooms, here.room], () => rooms.map((room) =>
    make("button", { ariaCurrent: String(room === here.room), onclick: () => go({ room }) }, title(room))));
  draw($("#examples"), view.examples, () => Object.entries(view.examples).map(([name, text]) =>
    make("button", { onclick: () => { go({}); $("#text").value = text; $("#text").focus(); } }, name)));
  drawLog();
  drawModal();
  const loading = view.ready ? "" : "Loading the models. The first time, this takes several minutes.";
  draw($("#status"), [problem, loading], () => [problem || loading]);
  $("#composer").hidden = here.room === HOME || here.room === "moderators";
  $("#starters").hidden = $("#composer").hidden || Boolean(here.thread);
  $("#replying").hidden = !here.thread;
  $("#text").ariaLabel = here.thread ? "Your reply" : "Your message";
  $("#text").placeholder = here.thread ? "Reply…" : here.room ? "@Quandary …" : "Message Quandary";
}

$("#people").onchange = ({ target }) => go({ person: target.value, room: target.value === "asker" ? "" : "moderators" });
$("#replying button").onclick = () => { go({}); $("#text").focus(); };
$("#modal").oncancel = (event) => { event.preventDefault(); send({ do: "close" }); };
$("#composer").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "say", channel: here.room || null, on: here.thread, text: $("#text").value });
  $("#text").value = "";
};
$("#text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("#composer").requestSubmit();
};
$("#try-gate").onclick = () => {
  $("#sample textarea").value ||= view.sample;
  $("#sample").returnValue = "";
  $("#sample").showModal();
};
$("#sample").onclose = () => {
  if (!$("#sample").returnValue) return;
  $("[value=asker]").checked = true;
  go({ person: "asker", room: "" });
  send({ do: "sample", text: $("#sample textarea").value });
};

for (;;) {
  await refresh();
  await new Promise((resolve) => { setTimeout(resolve, 400); });
}
