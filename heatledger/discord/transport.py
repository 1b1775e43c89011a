"""Our messages as discord.py sends them, and the steps of answering an interaction."""

from io import BytesIO
from typing import Any

import discord

from heatledger.discord import wording
from heatledger.discord.wording import Message

_ALREADY_ACKNOWLEDGED = 40060
_FORMS = {
    wording.DISPUTE: ("Dispute this entry", "What is wrong?", "That d12 showed 7, not 11."),
    wording.CHOOSE: ("Roll", "What the call leaves open", "--aggression 3"),
}


def send_arguments(message: Message) -> dict[str, Any]:
    users = [discord.Object(message.pings)] if message.pings else False
    mentions = discord.AllowedMentions(everyone=False, users=users, roles=False, replied_user=False)
    found: dict[str, Any] = {"content": message.text, "allowed_mentions": mentions}
    if message.buttons:
        found["view"] = view = discord.ui.View(timeout=None)
        for button in message.buttons:
            view.add_item(discord.ui.Button(label=button.label, custom_id=button.id))
        view.stop()  # or discord.py would keep it for good
    if message.file:
        found["file"] = discord.File(BytesIO(message.file[1]), message.file[0])
    return found


async def defer(interaction: discord.Interaction) -> None:
    """Before any work. If it is too late, the user sees a failure, so nothing may be recorded."""
    try:
        await interaction.response.defer(ephemeral=True, thinking=True)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ACKNOWLEDGED:  # a redelivery, which its id makes harmless
            raise


async def reply(interaction: discord.Interaction, messages: list[Message]) -> None:
    first = send_arguments(messages[0])
    files = [first.pop("file")] if "file" in first else []
    await interaction.edit_original_response(**first, attachments=files)
    for message in messages[1:]:
        await interaction.followup.send(**send_arguments(message), ephemeral=True)


def form_opened(interaction: discord.Interaction, data: dict[str, Any]) -> discord.ui.Modal | None:
    """It carries the id of the press, so that it counts once however often it is submitted."""
    words = _FORMS.get(data.get("custom_id", "").partition(":")[0])
    if not words or interaction.type is not discord.InteractionType.component:
        return None
    title, label, example = words
    form = discord.ui.Modal(title=title, custom_id=f"{data['custom_id']}:{interaction.id}")
    box: discord.ui.TextInput[Any] = discord.ui.TextInput(custom_id="text", placeholder=example)
    form.add_item(discord.ui.Label(text=label, component=box))
    form.stop()  # or discord.py would keep it for good
    return form


def text_in_form(data: dict[str, Any]) -> str:
    return "".join(label["component"]["value"] for label in data.get("components", ()))
