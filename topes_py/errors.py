"""The one family of errors, each with the SQLSTATE that the server reports for it."""


class TopesError(Exception):
    """Bad input. The message says what came, and the hint says what to do."""

    sqlstate = "22023"  # invalid_parameter_value

    def __init__(self, message: str, *, hint: str, detail: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.detail = detail


class InvalidFormat(TopesError):
    """A format that cannot be read, or that contradicts itself."""

    sqlstate = "22P02"  # invalid_text_representation


class InvalidXml(InvalidFormat):
    """A document that is not a format in the XML notation."""

    sqlstate = "2200M"  # invalid_xml_document


class NothingToLearn(TopesError):
    """There are no examples, or all are missing or empty."""


class LimitExceeded(TopesError):
    """Input past one of the limits in `topes_py.limits`."""

    sqlstate = "54000"  # program_limit_exceeded


class SetupError(TopesError):
    """A library or program that the work needs is missing, or failed."""

    sqlstate = "55000"  # object_not_in_prerequisite_state
