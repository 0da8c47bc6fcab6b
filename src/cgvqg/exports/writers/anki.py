"""An Anki package: one card a question, with the photos inside."""

import hashlib
import json
import sqlite3
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from cgvqg.errors import missing_extra
from cgvqg.exports.photos import for_screen, with_copies
from cgvqg.exports.spool import Part
from cgvqg.exports.text import as_html, writable

try:
    import genanki
except ImportError:
    raise missing_extra("The anki format", "export") from None

NOTE_TYPE = genanki.Model(
    1_804_289_117,  # Anki knows the note type again by this number
    "Photo question (cgvqg)",
    fields=[{"name": "Question"}, {"name": "Answer"}, {"name": "Photo"}],
    templates=[
        {
            "name": "Question",
            "qfmt": "{{Photo}}<p>{{Question}}</p>",
            "afmt": '{{FrontSide}}<hr id="answer"><p><b>{{Answer}}</b></p>',
        }
    ],
    css=".card { font: 22px system-ui, sans-serif; text-align: center } "
    "img { max-width: 100%; max-height: 60vh; border-radius: 8px }",
)


def write(part: Part, target: Path) -> None:
    name = writable(part.title)
    deck = genanki.Deck(2**30 + int.from_bytes(hashlib.sha256(name.encode()).digest()[:5]), name)
    media: dict[str, str] = {}  # a photo's name, and its member of the archive
    notes = {}
    with ZipFile(target, "w") as package:
        for item, copy in with_copies(part, for_screen):
            # Anki keeps all decks' photos in one folder, so the name comes from the content.
            photo = f"cgvqg-{item.digest[:20]}.jpg"
            if photo not in media:
                media[photo] = str(len(media))
                package.writestr(media[photo], copy)
            for question, answer in item.answered():
                # The same question about the same photo updates its note, and keeps its review history.
                # With the deck's name in it, another deck on the same photos gets cards of its own.
                guid = genanki.guid_for(name, item.digest, question.text)
                fields = [as_html(question.text), as_html(answer), f'<img src="{photo}">']
                notes[guid] = genanki.Note(
                    NOTE_TYPE, fields, tags=["_".join(question.category.split())], guid=guid
                )
        for note in notes.values():
            deck.add_note(note)
        package.writestr("media", json.dumps({member: photo for photo, member in media.items()}))
        package.writestr("collection.anki2", _collection(deck), ZIP_DEFLATED)


def _collection(deck: genanki.Deck) -> bytes:
    """genanki's own write_to_file wants the photos on disk, and leaves its database in the temp folder."""
    now = time.time()
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(deck).write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()
        return database.serialize()
