"""The devil stick, and the hands that hit it."""

from pydantic import Field

from trundle.robot.settings import Settings


class Body(Settings):
    mass_kg: float = Field(0.1, ge=0.001, le=10)
    """The stick's mass, which is spread evenly along it."""
    length_m: float = Field(0.5, ge=0.05, le=2)
    """The stick's length."""
    reach_m: float = Field(0.3, ge=0.05, le=2)
    """How far the stick's centre may be from home, across and up or down, and still be hit."""
    most_impulse_n_s: float = Field(1, ge=0.001, le=100)
    """The hardest hit that a hand can give."""

    def ranges(self) -> tuple[tuple[float, float], ...]:
        """Return the least and the most of each control."""
        return (0.0, self.most_impulse_n_s), (0.0, self.length_m / 2)
