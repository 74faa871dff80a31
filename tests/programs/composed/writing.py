"""The three templates beside this file become a program's source.

A template's line is kept if the condition in its comment holds, and so does that of the last `##` line.
The condition `a|b !c` means "a or b, and not c". A line marked `bug:name` can replace the line above it.
"""

import re
from pathlib import Path
from string import Template

PARTS = ("setup", "functions", "search")
TEMPLATES = {part: Path(__file__).with_name(f"{part}.txt").read_text("utf-8") for part in PARTS}
BUGS = sorted(set(re.findall(r"bug:(\w+)", "".join(TEMPLATES.values()))))
MEMBERS = "|".join(["expanded", *re.findall(r"^def (\w+)", "".join(TEMPLATES.values()), re.MULTILINE)])


def holds(condition, words):
    """Say whether the words meet a condition."""
    return all(term.startswith("!") != bool(words & set(term.lstrip("!").split("|"))) for term in condition)


def kept_lines(part, words, bug):
    """Return the lines of one template that the words and the bug call for."""
    lines, section, kept = [], [], False
    for line in TEMPLATES[part].splitlines():
        code, _, comment = line.partition("  # ")
        condition = comment.split()
        if line.startswith("##"):
            section = line.split()[1:]
        elif comment.startswith("bug:"):
            if kept and holds(condition, words | {f"bug:{bug}"}):
                lines[-1] = code
        elif kept := holds(section + condition, words):
            lines.append(code)
    return lines


def can_have(bug, words):
    """Say whether a program of these words has a line for the bug."""
    return any(kept_lines(part, words, bug) != kept_lines(part, words, None) for part in PARTS)


def write(words, gaps, names, bug):
    """Return the source of a program."""
    setup, functions, search = (
        Template("\n".join(kept_lines(part, words, bug)) + "\n").substitute(gaps) for part in PARTS
    )
    if "module" in words:
        source = setup + functions + re.sub(r"(?m)^    ", "", search)
    elif "class" in words:
        methods = re.sub(rf"(?<!def )\b({MEMBERS})\b", r"self.\1", functions + search)
        methods = re.sub(r"(def \w+\()", r"\1self, ", methods).replace("self, )", "self)")
        source = setup + re.sub(r"(?m)^(?=.)", "    ", methods) + "\nSolver().main()\n"
    else:
        source = setup + functions + search + '\nif __name__ == "__main__":\n    main()\n'
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source).lstrip()
