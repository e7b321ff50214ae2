"""Papers in folders and archives."""

import gzip
import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from evoproof.errors import InputError
from evoproof.reviewing import archives
from evoproof.reviewing.opening import open_paper

MAIN = r"\documentclass{article}\begin{document}\input{parts/a}\[ 1 < 2 \]\end{document}"
FILES = {
    "src/ms.tex": MAIN,
    "src/parts/a.tex": r"\[ 0 < 1 \]",
    "src/figure.tex": r"\documentclass{standalone}",
    "src/old/draft.tex": MAIN,
    "src/notes.tex": r"% \documentclass{article}",
}


def tar(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, target in links:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(info)
        for name, text in files.items():
            info = tarfile.TarInfo(str(name))
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(str(name), text)
    return packed.getvalue()


@pytest.fixture
def opened(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))

    def opened(content):
        (tmp_path / "2101.00001v2").write_bytes(content)
        return open_paper(tmp_path / "2101.00001v2")

    yield opened
    assert not list((tmp_path / "scratch").iterdir())


def files_of(paper):
    return [link.span.file for link in paper.links]


@pytest.mark.parametrize("pack", [tar, zipped, lambda files: gzip.compress(tar(files))])
def test_the_main_file_is_found_in_an_archive(opened, pack):
    assert files_of(opened(pack(FILES))) == ["parts/a.tex", "ms.tex"]


def test_a_single_compressed_file_is_a_paper(opened):
    assert files_of(opened(gzip.compress(MAIN.encode()))) == ["main.tex"]


def test_the_main_file_is_found_in_a_folder_and_not_guessed(write):
    for name, text in FILES.items():
        write(name, text)
    assert files_of(open_paper(Path())) == ["parts/a.tex", "ms.tex"]
    write("src/main.tex", MAIN)
    with pytest.raises(InputError, match=r"several papers \(main.tex, ms.tex\)"):
        open_paper(Path("src"))


def test_an_archive_reads_and_writes_nothing_outside_itself(opened, tmp_path):
    (tmp_path / "secret.tex").write_text(r"\[ 42 > 0 \]")
    main = r"\documentclass{a}\input{link}\input{up/secret}\input{../../secret}"
    files = {"main.tex": main, "../../made.tex": "x", tmp_path / "made.tex": "x", "up/made.tex": "x"}
    for content in (tar(files, [("link.tex", tmp_path / "secret.tex"), ("up", tmp_path)]), zipped(files)):
        paper = opened(content)
        assert (paper.links, len(paper.notices)) == ([], 3)
        assert not (tmp_path / "made.tex").exists()


@pytest.mark.parametrize("limit", ["MOST_UNPACKED", "MOST_TEXT", "MOST_MEMBERS"])
def test_an_archive_past_a_limit_is_refused(opened, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 3)
    with pytest.raises(InputError, match="holds more than"):
        opened(gzip.compress(tar(FILES)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(tar(FILES))[:-40], "cannot unpack"),
        (zipped(FILES)[:-30], "cannot unpack"),
        (tar({"paper.pdf": "%PDF"}), "holds no .tex file"),
        (gzip.compress(b"%PDF-1.5"), "LaTeX source"),
    ],
    ids=["cut tar", "cut zip", "no source", "pdf"],
)
def test_a_useless_archive_names_the_cause(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content)
