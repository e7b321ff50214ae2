"""Installing from a wheel, an sdist and a git URL. `make install-test` runs this; it takes minutes."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PYTHONS = os.environ.get("EVOPROOF_TEST_PYTHONS", "").split()
UV = [sys.executable, "-m", "uv"]
CLAIM = '[[claim]]\nid = "a"\nlatex = \'\\log(1+x) \\le x\'\nassume = ["x > -1"]'

pytestmark = pytest.mark.skipif(not PYTHONS, reason="run by `make install-test`")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    built = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", built, ROOT)
    return {
        "wheel": next(built.glob("*.whl")),
        "sdist": next(built.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


def lower_bounds():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    needs = [need for need in map(Requirement, listed) if not need.marker]
    bounds = {need.name: one.version for need in needs for one in need.specifier if one.operator == ">="}
    assert len(bounds) == len(needs)
    return [f"{name}=={version}" for name, version in bounds.items()]


# The lowest versions have no wheels for later Pythons, so only the first interpreter gets them.
SETS = [*((python, "lowest") for python in PYTHONS[:1]), *((python, "newest") for python in PYTHONS)]


@pytest.fixture(scope="module", params=SETS, ids=lambda pair: pair[1])
def environment(request, tmp_path_factory, sources):
    (python, versions), folder = request.param, tmp_path_factory.mktemp("environment")
    pins = lower_bounds() if versions == "lowest" else []
    run(*UV, "venv", "--python", python, folder)
    run(*UV, "pip", "install", "--python", folder, sources["wheel"], *pins)
    yield folder
    shutil.rmtree(folder)


def test_the_wheel_carries_the_audits_inside_the_package(sources):
    names = zipfile.ZipFile(sources["wheel"]).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"evoproof"}
    assert len([name for name in names if name.startswith("evoproof/properties/") and "/audit_" in name]) == 2


@pytest.mark.parametrize(
    "platform", ["x86_64-apple-darwin", "aarch64-apple-darwin", "aarch64-manylinux_2_36"]
)
def test_no_dependency_has_to_be_compiled(platform):
    """An installer takes the newest version even without a wheel, so allowing source must change nothing."""
    resolve = [*UV, "pip", "compile", ROOT / "pyproject.toml", "--no-header"]
    resolve += ["--python-platform", platform]
    assert run(*resolve) == run(*resolve, "--only-binary", ":all:")


@pytest.mark.parametrize("source", ["sdist", "git", "wheel"])
def test_a_paper_is_reviewed_and_a_claim_file_is_checked(environment, sources, source, write):
    pip = [sys.executable, "-m", "pip", "--python", environment]
    run(*pip, "install", "--force-reinstall", "--no-deps", "--no-compile", sources[source])
    run(environment / "bin/evoproof", "init", "--paper")
    assert "5 follows" in run(environment / "bin/evoproof", "review", "descent.tex", "--seconds", "10")
    assert list(Path("reports").glob("*.html"))
    run(environment / "bin/evoproof", "init")
    assert "1 proved" in run(environment / "bin/evoproof", "check", write("a.claims.toml", CLAIM))
    assert "4 passed" in run(environment / "bin/pytest")


def test_both_papers_from_a_read_only_location_without_a_home(environment, write):
    # Root ignores permissions unless it gives up the right to.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    homeless = {"PATH": os.environ["PATH"], "HOME": str(environment)}
    run("chmod", "-R", "a-w", environment)
    try:
        assert subprocess.run([*unprivileged, "touch", environment / "file"], capture_output=True).returncode
        printed = run(*unprivileged, environment / "bin/evoproof", "check", "--json", "-", env=homeless)
        run(*unprivileged, environment / "bin/evoproof", "replay", "reports", env=homeless)
    finally:
        run("chmod", "-R", "u+w", environment)
    assert {result["paper"] for result in json.loads(printed)["results"]} == {"valiant-2011", "teytaud-2006"}
    assert list(Path("reports").glob("*/figures/*.svg"))
