"""The package as a reader installs it: in a clean environment, away from the checkout."""

import os
import shutil
import subprocess

import pytest

UV = os.environ.get("UV") or shutil.which("uv")
TRIAL = """
import importlib.metadata, importlib.resources, sys
import estimation
assert estimation.__file__.startswith(sys.prefix)
assert importlib.resources.files("estimation").joinpath("py.typed").is_file()
print(len(estimation.penguins()), round(estimation.p_value(140, 250), 3))
print(*sorted(each.name.lower() for each in importlib.metadata.distributions()))
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_package_needs_only_numpy_and_scipy(project, tmp_path, route):
    if not UV:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no uv on PATH or in $UV")
    source = tmp_path / "source"
    shutil.copytree(project.root / "src", source / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(project.root / name, source)
    if route == "wheel":
        run(UV, "build", "--wheel", cwd=source)
        (package,) = source.glob("dist/*.whl")
    else:
        author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
            run("git", *command, cwd=source)
        package = f"git+{source.as_uri()}"
    run(UV, "venv", "clean", cwd=tmp_path)
    programs = tmp_path / "clean" / ("Scripts" if os.name == "nt" else "bin")
    run(UV, "pip", "install", "--python", "clean", package, cwd=tmp_path)

    output = run(programs / "python", "-I", "-c", TRIAL, cwd=tmp_path)
    assert output.splitlines() == ["342 0.066", "estimation numpy scipy"]

    with pytest.raises(subprocess.CalledProcessError) as refusal:
        run(programs / "textbook", "check", cwd=tmp_path)
    (line,) = refusal.value.stderr.splitlines()
    assert "needs the `textbook` extra" in line
