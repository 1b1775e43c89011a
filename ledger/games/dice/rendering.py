"""A result's arithmetic as text: `[6+5, (3)] + 1`."""

from ledger.games.dice.result import Result
from ledger.games.dice.syntax import FATE_FACES, Chain, Die, Negated, Pool


def working(result: Result) -> str:
    match result.node:
        case Die(fate=True):
            return FATE_FACES[result.faces[0] - 1]
        case Die():
            return "+".join(map(str, result.faces))
        case Pool() as pool:
            return f"[{', '.join(_member(part, pool) for part in result.parts)}]"
        case Negated():
            return f"-{_operand(result.parts[0], '*')}"
        case Chain(_, rest):
            words = [_operand(result.parts[0], rest[0][0])]
            for (sign, _), part in zip(rest, result.parts[1:], strict=True):
                words += [sign.replace("*", "×"), _operand(part, sign)]
            return " ".join(words)
    return str(result.total)


def _member(member: Result, pool: Pool) -> str:
    is_one_die = isinstance(member.node, Pool) and member.node == Pool(member.node.members[:1])
    text = working(member.parts[0] if is_one_die else member)
    if member.dropped:
        return f"({text})"
    return f"{text}✓" if pool.goal and pool.score(member.total) else text


def _operand(operand: Result, sign: str) -> str:
    node = operand.node
    binds_tighter = isinstance(node, Chain) and sign in "+-" and node.rest[0][0] in "*/"
    needs_brackets = isinstance(node, Chain) and not binds_tighter
    return f"({working(operand)})" if needs_brackets else working(operand)
