"""Keywords as settings text."""

import re
import reprlib
from collections.abc import Mapping
from typing import Any

from . import _native
from ._errors import ArgumentError

_KEYS = frozenset(_native.setting_keys())
# The library finds the nearest setting for the others, such as maxiter.
_SCIPY_KEYWORDS = {"x0": "guess", "M": "precond", "callback": "progress"}


def _key_of(keyword: str) -> str:
    """`precond_first_fill` is precond.first.fill, and `fill` is precond.fill."""
    key = re.sub(r"(precond|first|second)_+", r"\1.", keyword)
    head = key.partition(".")[0]
    return f"precond.{key}" if f"precond.{head}" in _KEYS and head not in _KEYS else key


def settings_text(text: str, keywords: Mapping[str, Any]) -> str:
    """The text, and a word for each keyword that is not None."""
    if not isinstance(text, str):
        raise TypeError(
            f"settings is a {type(text).__name__}, not text; a dict can be passed as keywords"
        )
    if "\0" in text:
        raise ArgumentError("settings has a null character")
    words = []
    for keyword, value in keywords.items():
        if keyword in _SCIPY_KEYWORDS:
            raise ArgumentError(f"{keyword} is SciPy's keyword; give {_SCIPY_KEYWORDS[keyword]}")
        if value is not None:
            word = f"{_key_of(keyword)}={value}"
            if not re.fullmatch(r"[\w.]+=[\w.+-]+", word):
                raise ArgumentError(
                    f"{keyword}={reprlib.repr(value)} is not a number, a flag or a name, so it is "
                    "no setting"
                )
            words.append(word)
    return "\n".join(filter(None, [text, " ".join(words)]))
