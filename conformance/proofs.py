#!/usr/bin/env python3
"""Checks the certificates that `quasilife identify --proof` writes, in whole numbers and with none of its code.

    conformance/proofs.py CERTIFICATE.json...

Each situation is laid in an atlas of our own in every way that it fits, and stepped once. What follows must be a listed
situation. If the glider is said to be straight, the mean shift round every cycle of those moves must be within bounds.
"""

import json
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import isqrt
from pathlib import Path
from typing import Any, NamedTuple

from atlases import TILINGS, Neighbours, Point, Tile, Tiling, atlas_of, centre, packed, sides, unpacked, within

# Tiles with their states.
States = dict[Tile, int]
# a + b√2.
Surd = tuple[int, int]
# From one numbered vertex to another, with the shift of the place in fixed point.
Arrow = tuple[int, int, list[int]]

LARGEST_NUMBER = 10_000
MOST_ATLAS_RINGS = 16
MOST_TRACKS = 64
# The unit of fixed point. With numbers of the size that is allowed, rounding changes a shift by far less than SLACK.
ONE, SLACK = 10**40, 10**20
COSINES = {8: isqrt(2 * ONE**2) // 2, 10: (ONE + isqrt(5 * ONE**2)) // 4, 12: isqrt(3 * ONE**2) // 2}
COMPARISONS = {"==": "eq", "!=": "ne", "<=": "le", ">=": "ge", "<": "lt", ">": "gt"}


class Rejected(Exception):
    """Why a certificate proves nothing."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def whole(number: object, least: int = -LARGEST_NUMBER, most: int = LARGEST_NUMBER) -> int:
    if type(number) is not int or not least <= number <= most:
        raise Rejected(f"{number!r} is not a whole number from {least} to {most}")
    return number


def parsed(pattern: str, text: str) -> Sequence[Any]:
    if not (match := re.fullmatch(pattern, text)):
        raise Rejected(f"{text!r} cannot be read as part of a rule")
    return match.groups()


class Condition:
    """A test such as n1[thin,edge]+n2[thin,edge]>=2."""

    def __init__(self, text: str, kinds: set[str]) -> None:
        terms, sign, bound = parsed(rf"(.+?)({'|'.join(COMPARISONS)})(\d+)", text)
        self.comparison, self.bound = getattr(operator, COMPARISONS[sign]), int(bound)
        self.terms = set()
        for term in terms.split("+"):
            state, group = parsed(r"n(\d+)(?:\[(.+)\])?", term)
            marks = frozenset(group.split(",") if group else [])
            require(marks <= kinds | {"edge", "corner"}, f"{term!r} names no kind of tile or of contact")
            self.terms.add((int(state), marks))

    def holds(self, seen: Iterable[tuple[int, str, str]]) -> bool:
        count = sum(any(own == state and marks <= {*rest} for state, marks in self.terms) for own, *rest in seen)
        return bool(self.comparison(count, self.bound))


class Rule:
    """A tile follows the first row that suits it, and is dead if there is none."""

    def __init__(self, tiling: Tiling, neighbourhood: str, rows: Iterable[str]) -> None:
        require(neighbourhood in ("vertex", "edge"), f"there is no neighbourhood {neighbourhood!r}")
        self.tiling, self.contacts = tiling, {"edge", "corner"} if neighbourhood == "vertex" else {"edge"}
        kinds, self.rows = {role.kind for role in tiling.roles}, []
        for row in rows:
            state, kind, tests, after = parsed(r"(any|\d+)(?: kind=(\S+))?((?: n\S+)*) -> (\d+)", row)
            require(kind is None or kind in kinds, f"the tiling has no kind {kind!r}")
            conditions = [Condition(test, kinds) for test in tests.split()]
            self.rows.append((None if state == "any" else int(state), kind, conditions, int(after)))
        self.contact, self.outcome = cache(self._contact), cache(self._outcome)

    def _contact(self, tile: Tile, other: Tile) -> tuple[str, str]:
        shares_edge = sides(self.tiling.corners(tile)) & sides(self.tiling.corners(other))
        return self.tiling.kind(other), "edge" if shares_edge else "corner"

    def _outcome(self, own: int, own_kind: str, around: tuple[tuple[int, str, str], ...]) -> int:
        seen = [neighbour for neighbour in around if neighbour[2] in self.contacts]
        for state, kind, conditions, after in self.rows:
            if state in (None, own) and kind in (None, own_kind) and all(test.holds(seen) for test in conditions):
                return after
        return 0

    def next_state(self, tile: Tile, live: States, neighbours: Neighbours) -> int:
        around = sorted((live.get(other, 0), *self.contact(tile, other)) for other in neighbours(tile))
        return self.outcome(live.get(tile, 0), self.tiling.kind(tile), tuple(around))

    def step(self, live: States, neighbours: Neighbours) -> States:
        states = {tile: self.next_state(tile, live, neighbours) for tile in within(1, live, neighbours)}
        return live_part(states)


def live_part(states: States) -> States:
    return {tile: state for tile, state in states.items() if state}


def moved(states: States, shift: Point) -> States:
    return {tile + shift: state for tile, state in states.items()}


def name(states: States) -> frozenset[tuple[Tile, int]]:
    """It is the same wherever they are moved."""
    return frozenset(moved(states, -centre(min(states))).items())


class Move(NamedTuple):
    """One way in which a situation goes on, measured from the centre of its first tile."""

    # The tiles that it rests on.
    ground: set[Tile]
    live: States
    # The number of the next situation if that is listed, and the centre of its first tile.
    to: int | None
    shift: Point


class Proof:
    """Each situation is kept with the centre of its first tile at the origin."""

    def __init__(self, written: Any) -> None:
        require(written["tiling"] in TILINGS, f"there is no atlas for the tiling {written['tiling']!r}")
        self.tiling, self.rings = TILINGS[written["tiling"]], whole(written["rings"], 1, MOST_ATLAS_RINGS)
        self.rule = Rule(self.tiling, written["neighbourhood"], written["rule"])
        tiles = [self.read_tile(number, tile) for number, tile in enumerate(written["tiles"])]
        corners = cache(self.tiling.corners)
        self.situations: dict[int, States] = {}
        self.numbers: dict[object, int] = {}
        width = 0
        for number, pairs in enumerate(written["situations"]):
            states = {tiles[whole(tile, 0, len(tiles) - 1)]: whole(state, 0, 255) for tile, state in pairs}
            require(len(states) == len(pairs), f"situation {number} has a tile twice")
            require(any(states.values()), f"situation {number} has no live tile")
            # A symmetric situation may be listed twice.
            if self.numbers.setdefault(name(states), number) == number:
                self.situations[number] = moved(states, -centre(next(iter(states))))
                width = max(width, steps_to_live_tiles(states, corners))
        require(self.situations, "it has no situations")
        # Wherever a situation lies, a page round its first tile then holds it and one more ring.
        require(width + self.rings < MOST_ATLAS_RINGS, "a situation is in parts, or too wide for an atlas")
        self.atlas = atlas_of(self.tiling, width + self.rings + 1)
        # A step looks only beside the live tiles.
        for terrain, middle, _ in self.atlas.pages:
            require(not self.rule.next_state(middle, {}, terrain.neighbours), "dead tiles among dead ones come alive")

    def read_tile(self, number: int, written: Any) -> Tile:
        tile = self.tiling.tile(written["kind"], [packed(map(whole, corner)) for corner in written["corners"]])
        if tile is None:
            raise Rejected(f"tile {number} is not of a kind and shape that the tiling has")
        return tile

    def moves(self, number: int) -> Iterator[Move]:
        states = self.situations[number]
        first, live = next(iter(states)), live_part(states)
        pages = self.atlas.holding(first, states)
        require(pages, f"situation {number} lies nowhere in the tiling")
        while pages:
            page = pages.bit_length() - 1
            neighbours = self.atlas.neighbours(first, page)
            is_whole = within(self.rings, live, neighbours) == states.keys()
            require(is_whole, f"situation {number} is not its live tiles and {self.rings} rings round them")
            after = self.rule.step(live, neighbours)
            following = dict.fromkeys(within(self.rings, after, neighbours), 0) | after
            ground = within(max(self.rings, 2), live, neighbours) | following.keys()
            # Every page that has this ground gives this move.
            alike = self.atlas.holding(first, ground)
            require(alike >> page & 1, f"a move from situation {number} leaves its page of the atlas")
            pages &= ~alike
            to = self.numbers.get(name(following)) if after else None
            yield Move(ground, after, to, 0 if to is None else min(following) - min(self.situations[to]))

    def destination(self, number: int, move: Move) -> int:
        if move.to is None:
            fate = "lead to a situation that is not listed" if move.live else "die"
            raise Rejected(f"situation {number} can {fate}")
        return move.to

    def shift(self, number: int, move: Move) -> list[int]:
        before, after = (place(self.tiling, live) for live in (live_part(self.situations[number]), move.live))
        return [b - a for a, b in zip(before, after, strict=True)]

    def arrows(self) -> list[Arrow]:
        moves = ((number, move) for number in self.situations for move in self.moves(number))
        return [(number, self.destination(number, move), self.shift(number, move)) for number, move in moves]

    def arrows_in_lane(self, lane: "Lane") -> list[Arrow]:
        """Between the pairs of a situation and a track that can follow the first."""
        moves = cache(lambda number: [(move, lane.gaps(move.ground)) for move in self.moves(number)])
        reached, vertices, arrows = [(0, lane.track)], {(0, lane.track): 0}, []
        for vertex, (number, track) in enumerate(reached):
            possible = [move for move, gaps in moves(number) if lane.has_room(track, gaps)]
            require(possible, f"situation {number} lies nowhere on a track that it is given")
            for move in possible:
                end = self.destination(number, move), plus(track, lane.aside(move.shift))
                if vertices.setdefault(end, len(reached)) == len(reached):
                    reached.append(end)
                arrows.append((vertex, vertices[end], self.shift(number, move)))
            require(len(reached) <= MOST_TRACKS * len(self.situations), "it goes on to ever new tracks")
        require({number for number, _ in reached} == self.situations.keys(), "a listed situation is not in the lane")
        return arrows


def steps_to_live_tiles(states: States, corners: Callable[[Tile], list[Point]]) -> int:
    """From the first tile to the furthest live one, by way of these tiles. Other tiles could only make it fewer."""
    first, *others = states
    reached, steps = set(corners(first)), 0
    while any(states[tile] for tile in others) and steps < MOST_ATLAS_RINGS:
        ring = {tile for tile in others if not reached.isdisjoint(corners(tile))}
        reached.update(*map(corners, ring))
        others, steps = [tile for tile in others if tile not in ring], steps + 1
    return steps


def place(tiling: Tiling, live: States) -> list[int]:
    """The mean of the tiles' centres, in fixed point."""
    cosine = COSINES[tiling.plane.turns]
    sine, x, y = isqrt(ONE**2 - cosine**2), 0, 0
    for coordinate in reversed(unpacked(sum(map(centre, live)))):
        x, y = (x * cosine - y * sine) // ONE + coordinate * ONE, (x * sine + y * cosine) // ONE
    return [part // (tiling.scale * len(live)) for part in (x, y)]


def plus(one: Surd, other: Surd) -> Surd:
    return one[0] + other[0], one[1] + other[1]


def minus(one: Surd, other: Surd) -> Surd:
    return one[0] - other[0], one[1] - other[1]


def times(one: Surd, other: Surd) -> Surd:
    return one[0] * other[0] + 2 * one[1] * other[1], one[0] * other[1] + one[1] * other[0]


def is_positive(surd: Surd) -> bool:
    return surd[0] * abs(surd[0]) + 2 * surd[1] * abs(surd[1]) > 0


class Lane:
    """The shadow of a point has ζ³ for ζ. Every corner's is inside the window, a regular octagon with sides of 1.

    A track is the product of the shadow of `across` with that of the centre of a situation's first tile. So it puts the
    centre's shadow on a line. Points are in quarters and `dot` doubles, so tracks and gaps are in eighths.
    """

    def __init__(self, tiling: Tiling, written: Any) -> None:
        require(tiling is TILINGS["ammann-beenker"], "only the Ammann-Beenker tiling has lanes")
        self.tiling, self.plane = tiling, tiling.plane
        self.across = self.shadow(packed(map(whole, written["across"])))
        require(self.across, "the lane has no direction")
        rational, roots = map(whole, written["track"])
        self.track = rational, roots
        # For each side of the window, the products of its normal with `across`, and with that turned a quarter.
        normals, along = self.plane.powers, self.plane.turned(self.across, 2)
        self.slopes = [(self.dot(normal, self.across), self.dot(normal, along)) for normal in normals]
        self.corner_gaps = cache(self._corner_gaps)

    def shadow(self, point: Point) -> Point:
        return self.plane.turned(point, 0, 3)

    def dot(self, one: Point, other: Point) -> Surd:
        """Twice the scalar product."""
        a, b, _, d = unpacked(packed(unpacked(one), (self.plane.turned(other, -power) for power in range(4))))
        return 2 * a, b - d

    def aside(self, shift: Point) -> Surd:
        return self.dot(self.across, self.shadow(shift))

    def _corner_gaps(self, corner: Point) -> list[Surd]:
        # A side is (1 + √2) / 2 from the middle.
        return [minus((4, 4), self.dot(normal, self.shadow(corner))) for normal in self.plane.powers]

    def gaps(self, tiles: Iterable[Tile]) -> list[Surd]:
        """How far the shadows of some tiles can move towards each side of the window."""
        corners = {corner for tile in tiles for corner in self.tiling.corners(tile)}
        columns = zip(*map(self.corner_gaps, corners), strict=True)
        return [reduce(lambda a, b: b if is_positive(minus(a, b)) else a, set(column)) for column in columns]

    def has_room(self, track: Surd, gaps: Sequence[Surd]) -> bool:
        """Whether some point of a track's line is within all the gaps.

        Each side asks that slope × t < limit, where t says how far along the line the point is.
        """
        square = self.dot(self.across, self.across)
        limits = [
            (minus(times(gap, square), times(track, across)), slope)
            for gap, (across, slope) in zip(gaps, self.slopes, strict=True)
        ]
        return all(is_positive(limit) for limit, slope in limits if slope == (0, 0)) and all(
            is_positive(minus(times(lower, rising), times(upper, falling)))
            for upper, rising in limits
            if is_positive(rising)
            for lower, falling in limits
            if is_positive(minus((0, 0), falling))
        )


def has_negative_cycle(steps: Sequence[tuple[int, int, int]]) -> bool:
    """By Bellman and Ford's method. Gains fall for ever just if the steps that last lowered them make a cycle."""
    root = 1 + max(max(start, end) for start, end, _ in steps)
    gains, sources = [0] * root, [root] * (root + 1)
    while True:
        has_fallen = False
        for start, end, gain in steps:
            if gains[start] + gain < gains[end]:
                gains[end], sources[end], has_fallen = gains[start] + gain, start, True
        if not has_fallen:
            return False
        ancestors = sources
        for _ in range(root.bit_length()):
            ancestors = [ancestors[ancestor] for ancestor in ancestors]
        if min(ancestors) < root:
            return True


def check_bounds(arrows: Sequence[Arrow], written: Any) -> None:
    def exact(field: str) -> list[Fraction]:
        return [Fraction(repr(number)) for number in written[field]]

    x, y = (round(part * ONE) for part in exact("heading"))
    length = isqrt(x * x + y * y)
    require(abs(length - ONE) < ONE // 10**6, "its heading is not a unit vector")
    require(exact("along")[0] > 0, "its least speed is not positive")
    for field, axis in ("along", (x, y)), ("across", (-y, x)):
        gains = [(start, end, packed(shift, axis) // length) for start, end, shift in arrows]
        for sign, bound in zip((1, -1), exact(field), strict=True):
            least = round(sign * bound * ONE) + SLACK
            is_broken = has_negative_cycle([(start, end, sign * gain - least) for start, end, gain in gains])
            require(not is_broken, f"a cycle of moves breaks the bound of {float(bound)} {field} its heading")


def verdict(written: Any) -> str:
    """What a proof shows."""
    proof, lane, straight = Proof(written), written["lane"], written["straight"]
    arrows = proof.arrows() if lane is None else proof.arrows_in_lane(Lane(proof.tiling, lane))
    most = max(len(live_part(states)) for states in proof.situations.values())
    claim = f"lives for ever in at most {most} tiles"
    if straight is not None:
        check_bounds(arrows, straight)
        bounds = "{along[0]} to {along[1]} edges a generation along {heading}, and {across[0]} to {across[1]} across"
        claim += ", and flies straight, at " + bounds.format_map(straight)
    where = "" if lane is None else ", in its lane only"
    return f"Valid on {written['tiling']}{where}: a pattern in any of {len(proof.situations)} situations {claim}"


def verdicts(text: str | bytes) -> Iterator[str]:
    try:
        certificate = json.loads(text)
        is_known = certificate["format"] == "quasilife-proof" and certificate["version"] == 1
        require(is_known, "it is not a quasilife-proof of version 1")
        require(certificate["proofs"], "it has no proofs")
        for written in certificate["proofs"]:
            yield f"{verdict(written)}. They are said to be those of {ascii(written['pattern'])[1:-1]}"
    except KeyError as error:
        raise Rejected(f"it lacks the field {error}") from error
    except (TypeError, ValueError, IndexError, OverflowError, RecursionError) as error:
        raise Rejected(f"it is malformed: {error}") from error


def main(*files: str) -> int:
    if not files:
        sys.exit(__doc__)
    for file in files:
        try:
            for line in verdicts(Path(file).read_bytes()):
                print(line)
        except (Rejected, OSError) as error:
            print(f"{file} is rejected: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
