"""Builds the Go binary into the wheel, for the platform that GOOS and GOARCH name.
An sdist gets the Go source and the release's name, in its folder go.

Run as a script, it prints the notices that must travel with that binary.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig
from packaging.version import Version

HERE = Path(__file__).resolve().parent
ROOT = HERE / "go" if (HERE / "go").is_dir() else HERE.parent
COMMAND = "./cmd/patchdict"

# The binary is static, so it runs on any Linux. Go itself needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}

FREETYPE_CREDIT = """patchdict is based in part on the work of the FreeType Team (https://freetype.org),
and uses it under the FreeType License:"""

# These modules have further notices: the words that lead to them, and their files.
FURTHER_NOTICES = {
    "github.com/golang/freetype": (FREETYPE_CREDIT, "licenses/ftl.txt"),
    "golang.org/x/image": ("-- The Go fonts", "font/gofont/ttfs/README"),
    "gonum.org/v1/gonum": ("-- Code within gonum", "THIRD_PARTY_LICENSES/*"),
}


def release_name() -> str:
    if ROOT == HERE / "go":
        return (ROOT / "RELEASE").read_text("utf-8")
    return os.environ.get("PATCHDICT_VERSION", "source")


def version() -> str:
    """Returns the release's name as a version that Python accepts."""
    name = release_name().lower()
    if re.fullmatch(r"v?\d+(\.\d+)+(-?(a|alpha|b|beta|rc)\.?\d*)?", name):
        return str(Version(name))
    return "0+" + ".".join(re.findall(r"[a-z0-9]+", name))


def go(*arguments: str) -> str:
    environment = os.environ | {"CGO_ENABLED": "0"}
    return subprocess.check_output(["go", *arguments], cwd=ROOT, env=environment, encoding="utf-8")


def notices() -> str:
    """Returns the licences of the modules and the fonts within the binary."""
    listed = go("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", COMMAND)
    folders = dict(line.split(" ", 1) for line in sorted(listed.splitlines()) if line)
    # Go's licence is that of x/sys. Some systems install Go without its own copy.
    folders["The Go runtime and standard library"] = folders["golang.org/x/sys"]
    parts = []
    for module, folder in folders.items():
        parts.append(f"== {module}")
        for path in sorted(Path(folder).iterdir()):
            if path.is_file() and re.match("licen[cs]e|copying|notice|patents", path.name.lower()):
                parts.append(path.read_text("utf-8", "replace"))
        if module in FURTHER_NOTICES:
            words, pattern = FURTHER_NOTICES[module]
            parts += [words, *(path.read_text("utf-8", "replace") for path in sorted(Path(folder).glob(pattern)))]
    return "\n\n".join(parts)


def go_sources() -> list[Path]:
    """Returns the files that build the binary on any platform."""
    kinds = ("GoFiles", "SFiles", "HFiles", "EmbedFiles", "IgnoredGoFiles", "IgnoredOtherFiles")
    template = "".join("{{range ." + kind + "}}{{$.Dir}}/{{.}}\n{{end}}" for kind in kinds)
    listed = [Path(line) for line in go("list", "-f", template, "./...").splitlines() if not line.endswith("_test.go")]
    return [*listed, ROOT / "go.mod", ROOT / "go.sum", ROOT / "LICENSE"]


class GoHook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.stage = tempfile.TemporaryDirectory()
        if self.target_name == "sdist":
            self.add_source(build_data["force_include"])
        else:
            self.add_binary(build_data)

    def add_source(self, included: dict[str, str]) -> None:
        for path in go_sources():
            included[str(path)] = "go/" + path.resolve().relative_to(ROOT).as_posix()
        release = Path(self.stage.name, "RELEASE")
        release.write_text(release_name(), "utf-8")
        included[str(release)] = "go/RELEASE"

    def add_binary(self, build_data: dict[str, Any]) -> None:
        system, processor, suffix = go("env", "GOOS", "GOARCH", "GOEXE").split("\n")[:3]
        binary, licences = Path(self.stage.name, "patchdict" + suffix), Path(self.stage.name, "THIRD-PARTY-LICENSES")
        go("build", "-trimpath", "-ldflags", f"-s -w -X main.version={release_name()}", "-o", str(binary), COMMAND)
        licences.write_text(notices(), "utf-8")
        for path in (binary, licences, ROOT / "LICENSE"):
            build_data["force_include"][str(path)] = "_patchdict_binary/" + path.name
        build_data["tag"] = "py3-none-" + PLATFORMS[f"{system}/{processor}"]
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()


if __name__ == "__main__":
    sys.stdout.write(notices())
