def setup(cast):
    return [
        f'add character Kira{cast} --stat dex=3 --stat hit-points=12 --text "a smuggler"',
        f"add faction Lotus{cast} --stat tier=2",
        f'add place Dock{cast} --text "cranes and fog"',
        f"add item Jade{cast}",
    ]


def move(rng, cast, get):
    name, number = rng.choice(["Kira", "Lotus", "Dock", "Jade"]) + cast, rng.randint(-2, 9)
    return rng.choice(
        [
            f"roll d20+@dex --by Kira{cast}",
            f"roll 2d6-@dex under @hit-points --by Kira{cast} --faces 3,{rng.randint(1, 6)}",
            f"roll d6*@luck --by {name}",
            f'adjust Kira{cast} {rng.choice(["dex", "hit-points"])} {number} --reason "a fall"',
            f"edit {name} --stat luck={number}",
            f"edit {name} --stat luck=none",
            f'edit {name} --text "seen {number} times"',
        ]
    )
