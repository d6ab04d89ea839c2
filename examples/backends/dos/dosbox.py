#!/usr/bin/env python3
"""Play the DOS build of the Doom example in DOSBox. With no display, time a demo instead."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build/dos"
PROGRAMS = ["DOOMY", "DOOMX", "DOOM13H", "DOOMVBE", "DOOMTXT"]
WAD_FOLDER = Path(os.environ.get("DOOMWADDIR", "/usr/share/games/doom"))
IWADS = {"FREEDM1.WAD": WAD_FOLDER / "freedoom1.wad", "FREEDM2.WAD": WAD_FOLDER / "freedoom2.wad"}
LONGEST_TAIL = 126


@dataclass
class Machine:
    """The defaults are those of the published figures: about a 486DX2-66."""

    cpu: str = "486_slow"
    cycles: str = "fixed 26800"
    core: str = "normal"
    megabytes: int = 32
    video: str = "svga_s3"
    xms: bool = True

    def config(self) -> str:
        return f"""
            [sdl]
            waitonerror=false
            usescancodes=false
            [render]
            aspect=true
            [dosbox]
            machine={self.video}
            memsize={self.megabytes}
            [cpu]
            core={self.core}
            cputype={self.cpu}
            cycles={self.cycles}
            [mixer]
            nosound=true
            [midi]
            mididevice=none
            [dos]
            xms={str(self.xms).lower()}
            ems=false
            [autoexec]
            mount c .
            c:
            call run.bat
            exit
        """


def lay_out(drive: Path, build: Path = BUILD) -> None:
    """Puts the programs and Freedoom on the drive, under 8.3 names."""
    drive.mkdir(parents=True, exist_ok=True)
    if not (build / "bin/DOOMY.EXE").exists():
        sys.exit(f"{build} holds no DOS programs; run ./dev build dos")
    if not any(path.exists() for path in IWADS.values()):
        sys.exit(f"{WAD_FOLDER} holds no Freedoom; install it, or set DOOMWADDIR")
    for name, source in {**IWADS, **{path.name: path for path in (build / "bin").glob("*.EXE")}}.items():
        if source.exists():
            (drive / name).unlink(missing_ok=True)
            (drive / name).symlink_to(source.resolve())


def run(drive: Path, commands: list[str], machine: Machine = Machine(), headless: bool = True) -> list[tuple[int, str]]:
    """Runs the commands in one session. Gives the exit status of each, up to 3, and its output."""
    batch = ["@echo off"]
    for number, command in enumerate(commands):
        batch += [f"{command} > OUT{number}.TXT"]
        batch += [f"if errorlevel {level} echo. >> ERR{number}.TXT" for level in (1, 2, 3)]
    (drive / "RUN.BAT").write_text("\r\n".join(batch) + "\r\n")
    environment = dict(os.environ, SDL_AUDIODRIVER="dummy")
    if headless:
        environment |= {"SDL_VIDEODRIVER": "dummy", "LD_PRELOAD": str(BUILD / "unthrottle.so")}
    with tempfile.NamedTemporaryFile("w", suffix=".conf") as config:
        config.write(re.sub(r"(?m)^ +", "", machine.config()))
        config.flush()
        subprocess.run(["dosbox", "-conf", config.name], cwd=drive, env=environment, check=True,
                       stdout=subprocess.DEVNULL, timeout=1800 if headless else None)
    (drive / "RUN.BAT").unlink()

    def take(name: str) -> str:
        path = drive / name
        text = path.read_text("cp437") if path.exists() else ""
        path.unlink(missing_ok=True)
        return text

    return [(take(f"ERR{n}.TXT").count("\n"), take(f"OUT{n}.TXT")) for n in range(len(commands))]


def dos_word(word: str, drive: Path, number: int) -> str:
    """A file of the host is copied to the drive under a short name. Anything else must be plain to DOS."""
    if Path(word).is_file():
        name = f"FILE{number}{Path(word).suffix[:4].upper()}"
        shutil.copyfile(word, drive / name)
        word = name
    if not re.fullmatch(r"[\w.:\\~-]+", word, re.ASCII):
        sys.exit(f"{word} is neither a file nor a word that DOS can take")
    return word


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, usage="%(prog)s [PROGRAM] [FLAGS]", allow_abbrev=False, add_help=False,
        epilog=f"PROGRAM is one of {', '.join(PROGRAMS)}; the first by default. -help lists its FLAGS. "
        "Drive C: is build/dos/drive.")
    words = sys.argv[1:]
    if "--help" in words or "-h" in words:
        parser.print_help()
        return 0
    program = words.pop(0).upper().removesuffix(".EXE") if words and not words[0].startswith("-") else PROGRAMS[0]
    if program not in PROGRAMS:
        parser.error(f"{program} is not one of {', '.join(PROGRAMS)}")
    drive = BUILD / "drive"
    lay_out(drive)
    flags = {word.lower().lstrip("-") for word in words}
    outputs = {index + 1 for index, word in enumerate(words) if word.lower().lstrip("-") in ("trace", "record")}
    words = [dos_word(Path(word).name if n in outputs else word, drive, n) for n, word in enumerate(words)]
    headless = "help" in flags or not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    if headless and not flags & {"timedemo", "playdemo", "help"}:
        print("There is no display, so demo1 is timed and not shown.", file=sys.stderr)
        words += ["-timedemo", "demo1"]
    if len(" ".join(["", *words, ""])) > LONGEST_TAIL:
        parser.error(f"DOS takes at most {LONGEST_TAIL} characters of flags")
    [(status, output)] = run(drive, [" ".join([program, *words])], headless=headless)
    print(output, end="", file=sys.stderr if status else sys.stdout)
    return min(status, 2)


if __name__ == "__main__":
    sys.exit(main())
