"""The console's sheets that hand out links."""

import segno

from heatledger.app.campaign import Campaign
from heatledger.app.jobs.seat import ListSeats
from heatledger.app.seats.links import SeatLinks
from heatledger.web.pages import render
from heatledger.web.serving.access import Access


def _code(link: str, title: str) -> str:
    return segno.make_qr(link).svg_inline(light="#fff", omitsize=True, title=title)


def share_sheet(access: Access, is_seat: bool) -> str:
    code = _code(access.players_link, "The players' link")
    return render("sheets/share", access=access, code=code, is_seat=is_seat)


def seats_sheet(campaign: Campaign) -> str:
    return render("sheets/seats", seats=campaign.ask(ListSeats()))


def seat_sheet(campaign: Campaign, access: Access, name: str) -> str:
    """One seat at a time, so that nobody scans another's code."""
    seat = campaign.timeline().state().seat(name)
    is_public = access.proxy and (access.proxy.admits_gm or not seat.gm)
    origin = access.players_origin if is_public else access.local_origin
    link = f"{origin}/seat/{SeatLinks(campaign).token(seat)}/"
    code = _code(link, "The seat's link") if is_public or access.shared_at else None
    return render("sheets/seat", seat=seat, link=link, code=code)
