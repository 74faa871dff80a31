"""A program's choices are a set of words, which pick the templates' lines and fill their gaps."""

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
SPELLINGS = {"words": ["Up", "Down", "Left", "Right"], "letters": "UDLR", "arrows": "↑↓←→"}
# The templates use the first name of each group.
NAMES = """
    board state puzzle, child successor nxt, frontier open_list fringe, visited explored closed,
    best g_score cheapest, cost g level, new_cost g2 tentative, score f priority, new_score f2 rank,
    path route trail, node current item, bound limit threshold, answer solution found, START INITIAL,
    GOAL TARGET, neighbours successors expand, estimate heuristic h_value, search solve run,
    dive dfs probe, show display print_board, rebuild backtrack trace_path, expanded count n_nodes
"""
NONSENSE = "a b d k m n p q s t u v w x y z aa bb foo bar tmp thing stuff data"


def choose(rng):
    """Return the words for one program, all of which go together."""
    algorithm = rng.choice(["astar"] * 4 + ["bfs", "bfs", "greedy", "idastar", "idastar", "iddfs"])
    form = rng.choice(["tuple", "list", "rows"] * 4 + ["underscore", "digits"] * 2 + ["numpy"])
    answer = rng.choice([*SPELLINGS, "boards", "solved", "counters", "bare"])
    words = {algorithm, form, answer, rng.choice(["grid", "line"])}

    def pick(*options):
        word = rng.choice(options)
        words.add(word)
        return word

    def maybe(word, chance, needed=False):
        if rng.random() < chance or needed:
            words.add(word)

    if algorithm not in ("bfs", "iddfs"):
        words.update(["informed", rng.choice(["manhattan", "manhattan", "misplaced"])])
    if algorithm in ("idastar", "iddfs"):
        words.update(["deepening", rng.choice(["ownpath", "parentonly"])])
        pick("recursion", "generators", "class", "helpers")
    else:
        ordered = ["heap", "heap", "heap", "priorityqueue", "sorted", "min"]
        frontier = pick("deque", "fifo") if algorithm == "bfs" else pick(*ordered)
        scans = ["scan"] if frontier not in ("heap", "priorityqueue") and form != "numpy" else []
        pick("closed", "best" if algorithm == "astar" else "seen", *scans)
        if pick("loop", "module", "generators", "class", "helpers") != "module" and algorithm != "astar":
            maybe("early", 0.4)
        maybe("nodes", 0.4)
        maybe("capped", 0.2)
        if algorithm != "bfs" and "nodes" not in words:
            maybe("counter", 0.4, needed=form == "numpy")
    maybe("flat", 0, needed=form not in ("rows", "numpy"))
    maybe("spelled", 0, needed=answer in SPELLINGS)
    maybe("counted", 0.5, needed=answer in ("solved", "counters", "bare"))
    for word, chance in [("table", 0.5), ("parity", 0.35), ("nonsense", 0.15), ("steps", 0.45)]:
        maybe(word, chance)
    if "steps" in words:
        maybe("figures", 0.5)
        maybe("children", 0.3)
    return words


def choose_names(rng, words):
    """Return the name that the program uses for each name of the templates."""
    groups = [group.split() for group in NAMES.split(",")]
    if "nonsense" in words:
        names = rng.sample(NONSENSE.split(), len(groups))
        return {group[0]: name for group, name in zip(groups, names, strict=True)}
    return {group[0]: rng.choice(group) for group in groups}


def among(words, otherwise, /, **options):
    """Return the first option that is named by one of the words."""
    return next((option for word, option in options.items() if word in words), otherwise)


def literal(tiles, words):
    """Write a board in the program's form."""
    rows = [list(tiles[at : at + 3]) for at in (0, 3, 6)]
    text = '"' + "".join(map(str, tiles)) + '"'
    forms = {"rows": rows, "numpy": f"np.array({rows})", "digits": text, "underscore": text.replace("0", "_")}
    return str(among(words, tiles, list=list(tiles), **forms))


def board_gaps(rng, words):
    """Return the pieces of code that depend on the board's form and on the moves."""
    names = among(words, SPELLINGS["words"], **SPELLINGS)
    directions = rng.sample([(name, *step) for name, step in zip(names, STEPS, strict=True)], 4)
    text = words & {"underscore", "digits"}
    blank = among(words, "0", underscore='"_"', digits='"0"')
    here, there = ("[row * 3 + col]", "[r * 3 + c]") if "flat" in words else ("[row][col]", "[r][c]")
    key = among(words, "{}", list="tuple({})", rows="str({})", numpy="{}.tobytes()")
    equals = among(words, "{} == GOAL", numpy="np.array_equal({}, GOAL)")
    gaps = {
        "directions": directions,
        "fewer_directions": directions[:3],
        "blank": blank,
        "cells": among(words, "board", rows="sum(board, [])", numpy="board.flatten().tolist()"),
        "copy": among(words, "list(board)", rows="[line[:] for line in board]", numpy="board.copy()"),
        "swap": f"child{here}, child{there} = child{there}, {blank}",
        "made": '"".join(child)' if text else among(words, "child", tuple="tuple(child)"),
        "wanted": among(words, "GOAL[i // 3][i % 3]", flat="GOAL[i]"),
        "other_wanted": "str(i)" if text else "i",
        "equals_goal": equals.format("board"),
    }
    for name in ("start", "board", "child"):
        gaps[f"{name}_key"] = among(words, key, scan="{}").format(name)
        gaps[f"{name}_is_goal"] = among(words, equals, helpers="is_goal({})").format(name)
    return gaps


def search_gaps(words, board):
    """Return the pieces of code that depend on the method, its entries and its printing."""
    step = among(words, "move", boards="child")
    no_path = among(words, "[]", boards="[start]")
    score = "node.score" if "nodes" in words else "score"
    both = f" g={{cost}} h={{estimate(board)}} f={{{score}}}"
    figures = among(words, " g={cost}", astar=both, idastar=both, greedy=f" h={{{score}}}")

    def fields(score, ticket, rest):
        return among(words, "", informed=f"{score}, ") + among(words, "", counter=f"{ticket}, ") + rest

    def entry(score, in_tuple, in_node):
        node = f"Node({in_node}{among(words, '', informed=f', {score}')})"
        return among(words, f"({fields(score, 'next(tickets)', in_tuple)})", nodes=node)

    return {
        "first": entry("estimate(start)", f"0, start, {no_path}", "start, 0, None, None"),
        "entry": entry("new_score", f"new_cost, child, path + [{step}]", "child, new_cost, node, move"),
        "taken": among(words, fields("score", "_", "cost, board, path"), nodes="node"),
        "rank": among(words, "e[0]", nodes="e.score"),
        "held": among(words, "e[-2]", nodes="e.board"),
        "held_cost": among(words, "e[-3]", nodes="e.cost"),
        "waiting": among(words, "frontier", priorityqueue="not frontier.empty()"),
        "finish": among(words, "return", generators="yield", module="answer ="),
        "found": among(words, "path", nodes="rebuild(node)"),
        "found_early": among(words, f"path + [{step}]", nodes="rebuild(entry)"),
        "behind": among(words, board["board_key"], ownpath=f"behind + [{board['child_key']}]"),
        "none_behind": among(words, "None", ownpath=f"[{board['start_key']}]"),
        "figures": figures if "figures" in words else "",
        "joint": among(words, '" "', letters='""'),
        "step": step,
        "no_path": no_path,
    }
