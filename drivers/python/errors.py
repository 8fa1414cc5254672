"""The one error that the adapter raises."""

from collections.abc import Mapping


class CareerError(Exception):
    """Holds only a code and Core's envelope, so that it cannot repeat anything private (PRV-1)."""

    def __init__(self, code: str, envelope: Mapping[str, object] | None = None) -> None:
        super().__init__(code)
        self.code, self.envelope = code, envelope

    def to_json(self) -> dict[str, object]:
        message = f"The call to Career Core failed: {self.code.replace('_', ' ')}."
        nested = {"career_error": self.envelope} if self.envelope else {}
        return {"schema_version": "career.pi_error.v1", "code": self.code, "message": message, **nested}
