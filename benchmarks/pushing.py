"""How soon an entry reaches 50 open pages. The server is a process of its own, as at a table."""

import asyncio
import json
import subprocess
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import httpx
from websockets.asyncio.client import connect

from benchmarks.generate import generate
from benchmarks.latency import PROBE, WRITE
from benchmarks.timing import HEATLEDGER
from heatledger import Campaign

PAGES, SEATS, ROUNDS = 50, 6, 30
QUIET = 1  # seconds between entries, in which the server draws the cards and odds


def rows(folder: Path, _):
    generate(path := folder / "pages.campaign", 1_000)
    with Campaign.open(path) as campaign:
        for line in PROBE:
            campaign.run(f"{line} --public")
        for n in range(SEATS):
            campaign.run(f"{PROBE[0].replace('Probe', f'Runner{n}')} --public")
            campaign.run(f"seat edit Player{n} --plays Runner{n}")
        words = [HEATLEDGER, "-c", path, "serve", "--port", "0", "--json"]
        with subprocess.Popen(words, stdout=subprocess.PIPE) as server:
            try:
                links = json.loads(server.stdout.readline())
                seats = [str(campaign.run(f"seat link Player{n}")) for n in range(SEATS)]
                times = asyncio.run(_timed(links["console"], [*seats, links["players"]]))
            finally:
                server.terminate()
    yield f"An entry reaches 95% of {PAGES} pages, ms", "a console action", *times, "≤ 3"


async def _timed(console: str, links: list[str]) -> tuple[float, float]:
    """Both from the press. The console's own action is timed with no other page open."""
    origin = console.partition("/gm/")[0]

    async def action(mark: str) -> float:
        began = time.perf_counter()
        (await gm.post("send", json={"line": f"{WRITE} --note {mark}"})).raise_for_status()
        (await gm.get("board")).raise_for_status()
        return time.perf_counter() - began

    async def arrival(page, mark: str) -> float:
        while mark not in await page.recv():
            pass
        return time.perf_counter()

    async with AsyncExitStack() as stack:
        client = httpx.AsyncClient(
            base_url=console, headers={"Origin": origin}, trust_env=False, timeout=60
        )
        gm, alone, reached = await stack.enter_async_context(client), [], []
        for n in range(ROUNDS):
            alone.append(await action(f"alone{n}"))
        for link in links:
            (await gm.get(link)).raise_for_status()
        addresses = (f"ws{links[n % len(links)][4:]}live" for n in range(PAGES))
        pages = [
            await stack.enter_async_context(connect(each, origin=origin, proxy=None))
            for each in addresses
        ]
        for n in range(ROUNDS):
            await asyncio.sleep(QUIET)
            mark, began = f"mark{n}x", time.perf_counter()
            _, *arrivals = await asyncio.gather(action(mark), *(arrival(p, mark) for p in pages))
            reached.append(sorted(arrivals)[-(-PAGES * 95 // 100) - 1] - began)
    return median(reached) * 1000, median(alone) * 1000
