"""Works out which stored documents a new file or folder replaces, and what it is called."""

import itertools
import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from index.policy.blocks import tidy
from index.policy.clauses import Document
from index.sources import Location, describe_guess, is_earlier_version
from inference.errors import QuandaryError


@dataclass(frozen=True)
class Change:
    """The documents to add and remove, with notes for the operator."""

    added: list[tuple[Document, Document | None]]  # each as it will be stored, and any old version
    dropped: list[Document]  # removed, with no new version
    notes: list[str]

    @property
    def removed(self) -> list[Document]:
        return [*(old for _, old in self.added if old), *self.dropped]


def plan_file(stored: Sequence[Document], new: Document, *, named: bool) -> Change:
    """Plan the addition of one file. If the operator `named` it, it takes over that name."""
    old = next((d for d in stored if _same_file(d, new)), None)
    holder = _holder_of_name(stored, new.name, old) if named else None
    notes = []
    if not (old or holder) and (old := next((d for d in stored if _precedes(d, new)), None)):
        notes = [] if old.file else describe_guess(old.title, _texts([old]), _texts([new]))
    if old := old or holder:
        name = new.name if named else old.name
        placed = replace(new, name=name, collection=old.collection, folder=old.folder)
        dropped = [holder] if holder and holder is not old else []
        return Change([(_succeeding(placed, old), old)], dropped, notes)
    name = _free_name(new.name, {d.title for d in stored})
    notes = [_kept_note(d.title, d.file) for d in stored if d.name == new.name]
    return Change([(replace(new, name=name), None)], [], notes)


def plan_folder(stored: Sequence[Document], new: Sequence[Document], *, named: bool) -> Change:
    """Plan the addition of a folder. If the operator `named` it, it takes over that name."""
    wanted, here = new[0].collection, new[0].folder
    folders = {d.collection: d.folder for d in stored if d.collection}
    members = {name: [d for d in stored if d.collection == name] for name in folders}
    replaced = [name for name, folder in folders.items() if folder and folder.is_at(here)]
    if named and wanted in folders and wanted not in replaced:
        replaced.append(wanted)
    notes = []
    for name, folder in folders.items():
        if not replaced and _is_earlier_folder(members[name], new):
            replaced = [name]
            notes = [] if folder else describe_guess(name, _texts(members[name]), _texts(new))
    if named or not replaced:
        collection = _free_name(wanted, folders.keys() - replaced)
        if collection != wanted:
            notes.append(_kept_note(wanted, folders[wanted]))
    else:
        collection = replaced[0]

    inside = [d for d in stored if d.collection in replaced]
    outside = [d for d in stored if d.collection not in replaced and _may_join(d, here)]
    added = []
    for document in new:
        same = [d for d in inside if d.name == document.name]
        same += [d for d in outside if _same_file(d, document)]
        if not same:
            same = [d for d in outside if not d.collection and _precedes(d, document)][:1]
            if same and not same[0].file:
                notes += describe_guess(same[0].title, _texts(same), _texts([document]))
        old = same[0] if same else None
        outside = [d for d in outside if d not in same]
        inside = [d for d in [*inside, *same[1:]] if d is not old]
        added.append((_succeeding(replace(document, collection=collection), old), old))
    names = {document.name for document in new}
    notes += [_kept_note(d.title, d.file) for d in outside if d.title in names]
    return Change(added, list(dict.fromkeys(inside)), notes)


def find(stored: Sequence[Document], reference: str) -> list[Document]:
    """Return the document, or the folder's documents, with this name or else with this path."""
    if not reference:
        return []
    name = tidy(reference)
    named = [d for d in stored if d.title == name] or [d for d in stored if d.name == name]
    if len(named) > 1:
        raise QuandaryError(f"Name one of: {', '.join(d.title for d in named)}")
    location = Location.from_path(Path(reference))
    return (
        named
        or [d for d in stored if name and d.collection == name]
        or [d for d in stored if any(at and at.is_at(location) for at in (d.file, d.folder))]
    )


def _same_file(old: Document, new: Document) -> bool:
    return bool(old.file and old.file.is_at(new.file))


def _precedes(old: Document, new: Document) -> bool:
    """Return whether `old` is an earlier version of `new` that cannot be matched by path.

    The file may have been moved, saved in another format, or stored with no recorded path.
    """
    before, now = Path(str(old.file or "")), Path(str(new.file))
    if old.file is None:
        stems = (PurePosixPath(new.name).name, now.stem)
        renamed = old.version == new.version and not new.collection  # it was added with --name
        related = renamed or PurePosixPath(old.name).name in stems
    elif old.file.is_gone() and (before.parent, before.stem) == (now.parent, now.stem):
        return True
    else:
        related = before.stem == now.stem and not old.collection
    return related and is_earlier_version(old.file, _texts([old]), _texts([new]))


def _is_earlier_folder(old: Sequence[Document], new: Sequence[Document]) -> bool:
    folder, name = old[0].folder, Path(str(new[0].folder)).name
    if folder:
        related = Path(folder.resolved).name == name
    else:
        unchanged = {d.version for d in old} == {d.version for d in new}
        related = unchanged or old[0].collection in (name, new[0].collection)
    return related and is_earlier_version(folder, _texts(old), _texts(new))


def _may_join(document: Document, folder: Location | None) -> bool:
    """Return whether the document was added alone, or with a folder inside or above this one."""
    if not (document.folder and folder):
        return not document.collection
    own, other = Path(document.folder.resolved), Path(folder.resolved)
    return own.is_relative_to(other) or other.is_relative_to(own)


def _holder_of_name(stored: Sequence[Document], name: str, old: Document | None) -> Document | None:
    namesakes = [d for d in stored if d.name == name]
    beside = [d for d in namesakes if d.collection == (old.collection if old else "")]
    if beside or old:
        return next(iter(beside), None)
    if len(namesakes) > 1:
        raise QuandaryError(f"Several folders have {name}. Add its folder again.")
    return next(iter(namesakes), None)


def _succeeding(new: Document, old: Document | None) -> Document:
    """Return the new document with the URL and date that it inherits from its earlier version."""
    if old is None:
        return new
    added_at = old.added_at if old.version == new.version else new.added_at
    return replace(new, url=new.url or old.url, added_at=added_at)


def _free_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one not in taken)


def _kept_note(title: str, location: Location | None) -> str:
    return (
        f"{title} ({location or 'no recorded path'}) is kept as another source. "
        f"If it is out of date, run: quandary policy remove {shlex.quote(title)}"
    )


def _texts(documents: Iterable[Document]) -> list[str]:
    return [clause.text for document in documents for clause in document.clauses]
