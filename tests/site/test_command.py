"""What `forestlab site` refuses, and what it leaves alone."""

import subprocess
import sys

import pytest

from forestlab.cli import main
from forestlab.pages.assets import Asset
from forestlab.site.build import Site, page_paths, refuse_to_overwrite, write_folder


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["site", *map(str, arguments)])
    return str(stop.value)


@pytest.mark.parametrize(
    ("name", "reason"), [("xor.csv", "“xor” is taken"), ("数据.csv", "needs a letter")]
)
def test_a_file_needs_a_name_of_its_own(tmp_path, name, reason):
    (tmp_path / name).write_text("a,b")
    assert reason in refusal(tmp_path / "site", "--data", tmp_path / name)


def test_a_missing_file_and_a_foreign_link_are_named(tmp_path):
    assert "no file" in refusal(tmp_path, "--model", tmp_path / "model.json")
    assert "relative to the site" in refusal(tmp_path, "--link", "notes.html?dataset=xor")


def test_someone_elses_page_is_not_overwritten(tmp_path):
    (tmp_path / "exercises.html").write_text("<h1>Week 1</h1>")
    assert "would be overwritten" in refusal(tmp_path)


@pytest.mark.usefixtures("site")
def test_a_link_that_the_app_refuses_fails_the_build(tmp_path):
    assert "no dataset 'xro'" in refusal(tmp_path / "site", "--link", "?dataset=xro")
    assert list(tmp_path.iterdir()) == []


def test_a_kernel_that_warm_up_does_not_call_fails_the_build():
    code = "from forestlab.site import kernels as k; k.warm_up = str; k.compile_kernels(None)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 1
    assert "warm_up never calls the kernel forest_core.kernels." in done.stderr


def test_a_second_build_replaces_its_own_files_only(tmp_path):
    (tmp_path / "notes.pdf").touch()
    for style in (b"old", b"new"):
        refuse_to_overwrite(page_paths(tmp_path))
        write_folder(Site({"style.css": Asset(style, "text/css")}), tmp_path)
    assert [path.read_bytes() for path in tmp_path.rglob("*.css")] == [b"new"]
    assert (tmp_path / "notes.pdf").exists()
