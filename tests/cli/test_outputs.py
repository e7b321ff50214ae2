"""A file named by an option is replaced only if it is an earlier output of the same kind."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from evoproof import InputError, check
from evoproof.cli import application
from evoproof.outputs import JSON_KEYS, json_file

COMMANDS = {
    "check": "a.claims.toml --jobs 1",
    "prove": "1<2",
    "replay": "reports --second-opinion 0 --jobs 1",
    "review": "paper.tex --out reviews --jobs 1",
    "extract": "paper.tex --out -",
    "evolve": "--generations 0",
    "machine run": "rAAZ",
    "machine decide": "rAAZ --output 1 --time 1",
    "machine learn": "examples.csv",
    "machine census": "--states 1 --steps 5",
}
IMAGES = [
    ("prove x^2>0 --plot", "image.svg"),
    *(("machine run 1RB1LB_1LA1RZ --picture", f"image.{suffix}") for suffix in ("svg", "png", "pdf")),
]


def invoke(line):
    return CliRunner().invoke(application(), line.split(), catch_exceptions=False)


def assert_refused(line, path, message="would overwrite it"):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        invoke(f"{line} {path}")
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", JSON_KEYS)
def test_json_replaces_only_that_of_the_same_command(write, command):
    check(write("a.claims.toml", '[[claim]]\nid = "a"\nshow = "x^2 >= 0"'), out="reports", jobs=1)
    write("paper.tex", r"\[ x^2 \ge 0 \]")
    write("examples.csv", "0,1\n1,1\n")
    line = f"{command} {COMMANDS[command]} --json"
    assert_refused(line, write("paper.pdf", "%PDF-1.7"))
    assert_refused(line, write("refs.bib", "@book{a}"))
    assert_refused(line, write("theirs.json", json.dumps(dict.fromkeys(JSON_KEYS[command]), indent=2) + "\n"))
    path = write("out.json", "")
    invoke(f"{line} {path}")
    earlier = path.stat().st_ino
    invoke(f"{line} {path}")
    assert path.stat().st_ino != earlier and json.loads(path.read_text())
    for other in JSON_KEYS.keys() - {command}:
        assert_refused(f"{other} {COMMANDS[other]} --json", path)
    path.chmod(0o444)
    assert_refused(line, path, "read-only")


def test_the_json_of_the_released_version_is_replaced(write):
    path = write("results.json", (Path(__file__).parents[1] / "report/released/results.json").read_text())
    json_file(path, "check").write(b"new")
    assert path.read_text() == "new"


@pytest.mark.parametrize(("line", "name"), IMAGES)
def test_an_image_replaces_only_an_unedited_one(write, line, name):
    path = write(name, "the only copy of a figure")
    assert_refused(line, path)
    path.unlink()
    invoke(f"{line} {path}")
    earlier = path.stat().st_ino
    invoke(f"{line} {path}")
    assert path.stat().st_ino != earlier
    path.chmod(0o444)
    assert_refused(line, path, "read-only")
    path.chmod(0o644)
    path.write_bytes(path.read_bytes().replace(b"Matplotlib", b"my editor.").replace(b"#0072b2", b"#000000"))
    assert_refused(line, path)


def test_sealed_images_still_open(write):
    from xml.etree import ElementTree

    from PIL import Image

    for suffix in ("svg", "png"):
        invoke(f"machine run 1RB1LB_1LA1RZ --picture image.{suffix}")
    assert ElementTree.parse("image.svg").getroot().tag.endswith("svg")
    with Image.open("image.png") as image:
        image.verify()
    assert_refused("prove x^2>0 --plot", Path("image.svg"))


def test_a_file_that_appears_during_the_run_stays(write):
    output = json_file(Path("late.json"), "check")
    write("late.json", "mine")
    with pytest.raises(InputError):
        output.write(b"{}")
    assert Path("late.json").read_text() == "mine"


def test_a_link_does_not_get_round_the_guard(write):
    Path("out.json").symlink_to(write("refs.bib", "@book{a}"))
    assert_refused("machine run rAAZ --json", Path("out.json"))


def test_json_sent_to_a_descriptor_adds_to_its_file(write):
    with write("log", "earlier\n").open("a") as log:
        invoke(f"machine run rAAZ --json /dev/fd/{log.fileno()}")
    assert Path("log").read_text().startswith('earlier\n{\n "halted"')
