"""Small Block Kit builders."""


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **more}}


def button(label, action_id="vote", **more):
    return {"type": "button", "text": plain(label), "action_id": action_id, **more}


def option(name):
    return {"text": plain(name), "value": name.lower()}


def checkboxes(*names, **more):
    options = [option(name) for name in names]
    return {"type": "checkboxes", "action_id": "pick", "options": options, **more}


def actions(*elements, **more):
    return {"type": "actions", "elements": list(elements), **more}


def modal(title="New poll", **more):
    field = {"type": "plain_text_input", "action_id": "text", "max_length": 20}
    topic = {"type": "input", "block_id": "topic", "label": plain("Topic"), "element": field}
    form = {"type": "modal", "callback_id": "poll", "submit": plain("Ask"), "blocks": [topic]}
    return form | {"title": plain(title)} | more
