def setup(cast):
    return [f'thread open Debt{cast} "the crew owes 500."', f"thread open Hook{cast} who called?"]


def move(rng, cast, get):
    name = rng.choice(["Debt", "Hook"]) + cast
    return rng.choice(
        [
            f"thread close {name}",
            f'thread close {name} "it is settled."',
            f"restore {name}",
            f"restore {name}",
            "game set grid nodes" if name.startswith("Debt") else "game set",
            f'edit {name} --text "it grows to {rng.randint(1, 9)}."',
            f'note "word gets round." --about Debt{cast} --about Hook{cast}',
            f"scene back room {rng.randint(1, 9)}",
        ]
    )
