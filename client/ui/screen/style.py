"""Colours. Text keeps the terminal's own, so light and dark themes both work; cards and the
felt bring their own background. Whatever a colour says, a word or a shape says too."""

from prompt_toolkit.styles import Style

_FELT = "bg:#005f00"

STYLE = Style.from_dict(
    {
        "bar": "reverse",
        "strong": "bold",
        "quiet": "#808080",
        "move": "",
        "news": "bold",
        "chat": "#0087af",
        "warning": "bold #d75f00",
        "turn": "bold #00875f",
        "chosen": "reverse bold",
        "key": "bold",
        "felt": f"{_FELT} #ffffff",
        "felt-edge": f"{_FELT} #5faf87",
        "felt-news": f"{_FELT} #ffd75f bold",
        "edge": "bg:#ffffff #9e9e9e",
        "black": "bg:#ffffff #000000 bold",
        "red": "bg:#ffffff #d70000 bold",
        "joker": "bg:#ffffff #8700af bold",
        "picked": "bg:#ffffaf",
        "faded": "bg:#bcbcbc nobold",
        "dimmed": "bg:default #808080 nobold",
    }
)
