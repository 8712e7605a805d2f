"""Completion in bash, which splits `sample:iris` and `--class=y` into three words each."""

from click.shell_completion import BashComplete, CompletionItem, add_completion_class

_WORD_BREAKS = (":", "=")


@add_completion_class
class WholeWords(BashComplete):
    """Takes the place of click's own class when this module is imported."""

    def get_completion_args(self) -> tuple[list[str], str]:
        before, last = super().get_completion_args()
        words: list[str] = []
        for piece in (*before, last):
            if words and piece and (piece in _WORD_BREAKS or words[-1].endswith(_WORD_BREAKS)):
                words[-1] += piece
            else:
                words.append(piece)
        return words[:-1], words[-1]

    def format_completion(self, item: CompletionItem) -> str:
        """Where bash has split the word at a colon, it replaces only what follows."""
        _, typed = self.get_completion_args()
        _, last_piece = super().get_completion_args()
        if typed == last_piece:
            return super().format_completion(item)
        head, colon, _ = typed.rpartition("=")[2].rpartition(":")
        return f"{item.type},{item.value.removeprefix(head + colon)}"
