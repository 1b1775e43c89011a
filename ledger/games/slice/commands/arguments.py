"""Arguments that several slicing commands take."""

from typing import Annotated

from ledger.games.slice.things import Host, Slicer
from ledger.kit.params import Arg
from ledger.kit.values import Ref

SlicerName = Annotated[Ref, Arg("The slicer.", names=Slicer)]
HostName = Annotated[Ref, Arg("The host.", names=Host)]
