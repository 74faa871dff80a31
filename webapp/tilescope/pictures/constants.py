"""Holds the numbers by which both the poster and the canvas draw a tree. The canvas gets them as DRAWING."""

STANDING_COLOURS = {
    "unreached": "ground",
    "ghost": "ghost",
    "duplicate": "ghost",
    "cutoff": "cutoff",
    "frontier": "frontier",
    "visited": "visited",
    "current": "current",
    "goal": "path",
}
"""A node can stand in these ways, the faintest first. Each names a colour in static/css/tokens.css."""
UNREACHED, GHOST, DUPLICATE, CUTOFF, FRONTIER, VISITED, CURRENT, GOAL = range(len(STANDING_COLOURS))

ON_PATH, BY_ITS_EDGE, AT_GOAL = 1, 2, 4
"""A node of the optimal path can have these marks, one bit each."""

TONES = 32
"""A scale of colours is blended into this many tones."""
RAMP_COLOURS = ("ramp0", "ramp1", "ramp2", "ramp3", "ramp4")
AGE_COLOURS = ("visited-early", "visited", "visited-late")
UNSHADED_STEPS = 200
"""After more steps, visited nodes are shaded by age, so that a dense level keeps its structure."""
WASH_PALENESS, GAP_PALENESS = 0.82, 0.5
"""A board's face and its blank have the node's colour, mixed with these shares of the background."""

BOARD_WIDTH, BOARD_HEIGHT = 0.86, 0.54
"""A board takes these shares of its node's room, and of a level's height."""
LEAST_CELL, LABELLED_CELL = 7, 11
"""A board is drawn if its cells get the first number of pixels, and labelled if they get the second."""
LABEL_SHARE, LARGEST_LABEL = 0.26, 15
EDGE_BEND = 0.42
"""A curved edge heads straight up or down from each end, towards this share of its height."""
FAR_THREAD_LEVEL, SHORTEST_FRINGE = 3, 9
"""With fewer pixels to a level, a long branch is one winding line, and the nodes beside it are a fringe."""

DRAWING = {name: value for name, value in dict(vars()).items() if name.isupper()}
