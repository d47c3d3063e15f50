"""The choices of the options. The command line imports this, so it imports nothing."""

from typing import Literal

PartName = Literal["whole", "ending", "stem", "beginning"]
HoldOut = Literal["lemma", "form"]
