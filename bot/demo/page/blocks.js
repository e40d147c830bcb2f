// Block Kit as DOM nodes. No string is ever parsed as HTML.

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const plain = (text) => text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity]);

export function mrkdwn(text, names) {
  const [tag, inner] = /^\*.*\*$/s.test(text) ? ["h3", text.slice(1, -1)]
    : text.startsWith(">") ? ["blockquote", text.slice(1)] : ["p", text];
  const parts = inner.split(/<([^<>]*)>/).map((part, position) => {
    if (position % 2 === 0) return plain(part);
    if (!/^https?:\/\//.test(part)) return make("mark", {}, `@${names[part.slice(1)] ?? part.slice(1)}`);
    return make("a", { href: plain(part), target: "_blank", rel: "noreferrer" }, plain(part));
  });
  return make(tag, {}, ...parts);
}

// `send(act, confirmation)` tells the stand-in what the visitor did.
export function blocks(surface, names, send) {
  const seen = {};

  function element(item, block) {
    const state = surface.state[block.block_id]?.[item.action_id];
    if (item.type === "button") {
      const nth = (seen[item.action_id] = (seen[item.action_id] ?? -1) + 1);
      const onclick = () => send({ do: "click", on: surface.id, name: item.action_id, nth }, item.confirm);
      return make("button", { type: "button", className: item.style ?? "", onclick }, item.text.text);
    }
    if (item.type === "checkboxes") {
      return make("div", {}, ...item.options.map((option) => make("label", { className: "tick" },
        make("input", {
          type: "checkbox",
          checked: state.selected_options.some((ticked) => ticked.value === option.value),
          onchange: () => send({ do: "tick", on: surface.id, name: option.value }),
        }), option.text.text)));
    }
    if (item.type === "plain_text_input") {
      const limits = { required: !block.optional, maxLength: item.max_length };
      return make("textarea", { name: block.block_id, rows: 5, value: state.value ?? "", ...limits });
    }
    return mrkdwn(item.text, names);
  }

  return surface.blocks.map((block) => {
    if (block.type === "input") return make("label", {}, block.label.text, element(block.element, block));
    const items = block.elements ?? [block.text, block.accessory].filter(Boolean);
    return make("div", { className: block.type }, ...items.map((item) => element(item, block)));
  });
}
