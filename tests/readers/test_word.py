import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.readers.samples import saved, with_part, word


def test_tables_tracked_changes_and_footnotes_are_read(read):
    document = docx.Document()
    document.add_heading("Cats", 0)
    paragraph = document.add_paragraph("A\tjag")
    for change in (
        "<w:del {}><w:r><w:delText>ged</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>uar</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 2).cell(0, 1).text = "In a cell"
    note = f"<w:footnotes {nsdecls('w')}><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnotes>"
    notes = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, note.encode())
    document.part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
    [found] = read("a.docx", saved(document))
    assert (found.title, found.text) == ("Cats", "A\tjaguar\nIn a cell\nA note")


def test_a_document_with_no_title_has_its_files(read):
    [found] = read("cats.docx", word("Purr"))
    assert (found.id, found.title, found.text) == ("cats.docx", "cats", "Purr")


def test_files_that_cannot_be_read(refusal):
    assert "damaged" in refusal("a.docx", word("Purr")[:900])
    assert "limit" in refusal("a.docx", with_part(word("Purr"), "bomb", bytes(40 * 2**20)))
    locked = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    assert "encrypted" in refusal("a.docx", locked)
    assert "Save it as DOCX" in refusal("a.doc", b"\xd0\xcf\x11\xe0")
