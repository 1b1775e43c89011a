"""Arguments that several node commands take."""

from typing import Annotated

from ledger.games.nodes.things import Program, Runner
from ledger.kit.params import Arg
from ledger.kit.values import Ref

RunnerName = Annotated[Ref, Arg("The runner.", names=Runner)]
ProgramName = Annotated[Ref, Arg("The program.", names=Program)]
