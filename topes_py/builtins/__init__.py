"""Ready-made formats. Each is a file of English in this folder."""

from importlib.resources import files

from topes_py.errors import TopesError
from topes_py.model.format import Format
from topes_py.model.phrases import either
from topes_py.model.quoting import excerpt
from topes_py.notation.parser import from_english

_SUFFIX = ".txt"


def names() -> list[str]:
    found = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(_SUFFIX) for name in found if name.endswith(_SUFFIX))


def english(name: str) -> str:
    if name not in names():
        hint = f"Use {either([repr(known) for known in names()])}."
        raise TopesError(f"there is no ready-made format {excerpt(name)}", hint=hint)
    return files(__name__).joinpath(name + _SUFFIX).read_text("utf-8").strip()


def load(name: str) -> Format:
    return from_english(english(name))
