"""Dice notation to a tree. Whatever is refused is refused here, before any die is rolled.

roll     = sum ("adv" | "dis" | ("vs" | "under") (NUMBER | FIELD))* ("for" TEXT)?
sum      = product (SIGN product)*
product  = signed (TIMES signed)*
signed   = SIGN? atom LABEL?
atom     = NUMBER | FIELD | NUMBER? "d" SIDES MODIFIER* | brackets
brackets = "(" sum ")" | "(" sum ("," sum)+ ")" MODIFIER*
"""

import re
from collections.abc import Callable
from functools import lru_cache
from math import sqrt

from ledger import limits
from ledger.errors import BadUsage, Refused
from ledger.games.dice.reader import FIELDS_HINT, Reader, number, unclear
from ledger.games.dice.syntax import (
    Again,
    Chain,
    Check,
    Die,
    Labelled,
    Negated,
    Node,
    Notation,
    Pool,
    Unread,
    dice_in,
    values_of,
)
from ledger.kit.game import FIELD_NAME

LENGTH = 1_000
NESTING = 10
SIDES = 1_000_000
TOTAL = 10**15  # every reader of JSON holds whole numbers this large exactly
THROWS = 20
"""How often one die may be thrown, on average, for its rerolls or for the dice that it adds."""

_NUMBER = "[0-9]+"
_SIGN = "[-+]"
_TIMES = "[*/x]"
_SIDES = "[0-9]+|[%f]"
_DIE = "d(?!is)"
_ADVANTAGE = "(?:adv|dis)(?![a-z])"
_FIELD = f"@{FIELD_NAME}"
_CHECK = f"(vs|under) ?(-?[0-9]+|{_FIELD})"


def dice_of(expression: str) -> list[Die]:
    """They do not depend on any field."""
    return _outline(expression)[0] if "@" in expression else parse(expression).dice


def parse_with(expression: str, read: Callable[[str], int]) -> Notation:
    """`read` gives the number that `@name` stands for."""
    names = _outline(expression)[1] if "@" in expression else ()
    return parse(expression, *[(name, read(name)) for name in names])


@lru_cache(maxsize=512)
def _outline(expression: str) -> tuple[list[Die], list[str]]:
    """Its dice, and the fields that it names."""
    fields: dict[str, int] = {}
    tree, _ = _Parser(_tidied(expression), lambda name: fields.setdefault(name, Unread(1))).whole()
    return [*dice_in(tree)], [*fields]


def _tidied(expression: str) -> str:
    if len(text := " ".join(expression.split())) > LENGTH:
        raise Refused(f"A roll is at most {LENGTH:,} characters long.\nSplit the roll.")
    return text


@lru_cache(maxsize=512)
def parse(expression: str, *fields: tuple[str, int]) -> Notation:
    def read(name: str) -> int:
        if (value := dict(fields).get(name)) is None:
            cause = f"@{name} is a field of whoever rolls."
            raise Refused(f"{cause}\nName a thing with --by.", fields=["by"])
        return value

    text = _tidied(expression)
    tree, check = _Parser(text, read).whole()
    dice = list(dice_in(tree))
    if not dice:
        raise BadUsage("That roll has no dice.\nWrite dice such as 2d6+1.")
    _refuse_too_many(sum(die.digits for die in dice))
    _refuse_long_runs(dice)
    values = values_of(tree)
    if max(-values[0], values[-1]) > TOTAL:
        raise Refused(f"That roll could come to more than {TOTAL:,}.\nUse smaller numbers.")
    return Notation(text, tree, dice, check)


def _refuse_too_many(dice: int) -> None:
    if dice > limits.DICE:
        raise Refused(f"That is more than {limits.DICE:,} dice.\nSplit the roll.")


def _refuse_long_runs(dice: list[Die]) -> None:
    """All faces must fit in `--faces` when the roll is replayed, and luck may refuse nothing."""
    means = [_more_throws(die, again) for die in dice for again in (die.reroll, die.adds) if again]
    if max(means, default=0) + 1 > THROWS:
        raise Refused("That die would be thrown again nearly every time.\nName fewer faces.")
    spread = sqrt(sum(mean * (mean + 1) for mean in means))
    if sum(die.digits for die in dice) + sum(means) + 7 * spread > limits.DICE:
        raise Refused(
            f"With its aces, rerolls and added dice, that could be more than {limits.DICE:,} dice."
            "\nSplit the roll."
        )


def _more_throws(die: Die, again: Again) -> float:
    return len(again.faces) / (die.sides if again.once else die.sides - len(again.faces))


class _Parser(Reader):
    """A method for each rule. Loading a parser library would add a fifth to the time of `roll`."""

    def __init__(self, written: str, read: Callable[[str], int]) -> None:
        super().__init__(written)
        self._read = read
        self._depth = self._dice = 0
        self._lone_d20s: list[tuple[int, int]] = []

    def whole(self) -> tuple[Node, Check | None]:
        if self.written[:1] in "+-−–":
            self._refuse_leading_sign()
        tree = self._sum()
        return (tree, None) if self.end == len(self.written) else self._ending(tree)

    def _refuse_leading_sign(self) -> None:
        if found := self.peek(f"({_SIGN}) ?(d(?:{_SIDES}))"):
            die, is_minus = found[2], found[1] == "-"
            two = f"2{die}{'kl1' if is_minus else 'kh1'}"
            raise unclear(
                f"{found[0]} is a sign for some, and {'dis' * is_minus}advantage for others.",
                {
                    self.respelt(0, found.end(), two): "to roll two and keep one",
                    self.respelt(0, found.end(), f"-1{die}" if is_minus else die): "to roll one",
                },
            )

    def _ending(self, tree: Node) -> tuple[Node, Check | None]:
        check = self._check()
        before, advantage, after = self.end, self.take(_ADVANTAGE), self.end
        check = check or self._check()
        if self.peek("for "):
            self._refuse_remark_that_hides_a_rule()
        elif self.end < len(self.written):
            raise self._leftover()
        if not advantage:
            return tree, check
        if len(self._lone_d20s) != 1:
            raise Refused(
                f"{advantage} needs a roll with one plain d20.\n"
                "For other dice, roll two and keep one: 2d8kh1 is the higher, 2d8kl1 the lower."
            )
        start, end = self._lone_d20s[0]
        plain = self.respelt(before, after, "")
        higher, lower = (
            f"{plain[:start]}2{plain[start:end].lstrip('01 ')}{keep}{plain[end:]}"
            for keep in ("kh1", "kl1")
        )
        if check and check.under:
            raise unclear(
                f"{advantage} is read in two ways where a low roll is good.",
                {higher: "to keep the higher", lower: "to keep the lower"},
            )
        return _Parser(higher if advantage == "adv" else lower, self._read).whole()

    def _check(self) -> Check | None:
        if not (found := self.peek(_CHECK)):
            return None
        self.end = found.end()
        target = self._field(found[2])[0] if found[2][0] == "@" else number(found[2])
        return Check(target, under=found[1] == "under")

    def _refuse_remark_that_hides_a_rule(self) -> None:
        if found := self.peek(f".*?((?: (?:{_ADVANTAGE}|{_CHECK}))+)$"):
            moved = self.respelt(self.end, found.start(1), "") + self.written[self.end :]
            raise unclear(
                f"{found[1].strip()!r} would be only a part of the remark.",
                {moved[: len(self.written)]: "to have it count, or put the words in --note"},
            )

    def _leftover(self) -> Refused | BadUsage:
        from ledger.games.dice.modifiers import ANY

        start, end = self.start, self.end
        if found := self.peek("([<>])(=?) ?(-?[0-9]+)(?= for |$)"):
            is_over = found[1] == ">"
            target = int(found[3]) + (0 if found[2] else 1 if is_over else -1)
            check = self.respelt(end, found.end(), f" {'vs' if is_over else 'under'} {target}")
            return unclear("A comparison counts dice, and follows a die.", {check: "for a check"})
        if start > end and self.peek(_DIE + "[0-9%f]"):
            readings = {self.respelt(end, start, "+"): "to add it"}
            if self.peek("d[0-9]") and re.search("(?i)[0-9]d[0-9]+$", self.written[:end]):
                readings[self.respelt(end, start, "")] = "to drop that many of the lowest"
            return unclear("A sign is missing before a die.", readings)
        if start > end and self.peek(f"(?:{ANY})(?![a-z])"):
            return self.stuck("A modifier touches its die, as in 6d6e6 or 2d6ro<3.")
        if start > end and self.written[start].isalpha():
            return self.stuck("After the dice come adv, dis, vs N, under N, and `for` any remark.")
        return self.stuck("`heatledger roll --help` lists the notation.")

    def _sum(self) -> Node:
        return self._chain(_SIGN, self._product)

    def _product(self) -> Node:
        return self._chain(_TIMES, self._signed)

    def _chain(self, signs: str, read_operand: Callable[[], Node]) -> Node:
        first, rest = read_operand(), []
        while sign := self.take(signs):
            operand = read_operand()
            plain = operand.operand if isinstance(operand, Labelled) else operand
            if sign == "/" and not (isinstance(plain, int) and plain):
                raise Refused("A roll is divided only by a plain number above 0.", example="3d6/2")
            rest.append((sign.replace("x", "*"), operand))
        return Chain(first, tuple(rest)) if rest else first

    def _signed(self) -> Node:
        return Negated(self._labelled()) if self.take(_SIGN) == "-" else self._labelled()

    def _labelled(self) -> Node:
        atom, start = self._atom(), self.start
        if not self.written.startswith("[", start):
            return atom
        if not self.take(r"\[ ?[^][ ][^][]*\]"):
            raise self.stuck("A label is text in square brackets, as in 2d6[fire].")
        return Labelled(atom, self.written[start + 1 : self.end - 1].strip())

    def _atom(self) -> Node:
        start = self.start
        if self.take(r"\("):
            return self._brackets()
        if field := self.take(_FIELD):
            if self.peek(_DIE + "[0-9%f]"):
                raise self.stuck(FIELDS_HINT)
            return Labelled(*self._field(field))
        digits = self.take(_NUMBER)
        if not self.take(_DIE):
            return number(digits or self.need(_NUMBER))
        die, size = _die(self.need(_SIDES)), int(digits or 1)
        self._dice += size
        _refuse_too_many(self._dice)
        if not size:
            raise Refused("0 dice are no roll.\nLeave them out.")
        pool = self._pool((die,) * size, die)
        if die.sides == 20 and isinstance(_unwrapped(pool), Die):
            self._lone_d20s.append((start, self.end))
        return pool

    def _field(self, written: str) -> tuple[int, str]:
        name = written[1:].lower().replace("_", "-")
        return self._read(name), name

    def _brackets(self) -> Node:
        self._depth += 1
        if self._depth > NESTING:
            raise Refused(f"Brackets nest at most {NESTING} deep.\nSimplify the roll.")
        members = [self._sum()]
        while self.take(","):
            members.append(self._sum())
        self.need(r"\)")
        self._depth -= 1
        if not members[1:]:
            return members[0]
        return self._pool(tuple(map(_unwrapped, members)))

    def _pool(self, members: tuple[Node, ...], die: Die | None = None) -> Pool:
        if not self.is_at_modifier:
            return Pool(members)
        from ledger.games.dice.modifiers import Modifiers

        return Modifiers(self, die).pool(members)


def _unwrapped(member: Node) -> Node:
    """A die that stays alone is no pool of its own."""
    if not isinstance(member, Pool) or member != Pool(member.members[:1]):
        return member
    die = member.members[0]
    return member if isinstance(die, Die) and die.splits else die


def _die(written: str) -> Die:
    if written == "f":
        return Die(3, fate=True)
    if written in ("66", "666"):
        return Die(6, digits=len(written))
    sides = 100 if written == "%" else int(written)
    if not 1 <= sides <= SIDES:
        raise Refused(f"A die has 1 to {SIDES:,} sides.\nUse another die.")
    return Die(sides)
