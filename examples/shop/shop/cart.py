from dataclasses import dataclass, field


@dataclass
class Cart:
    prices: list[int] = field(default_factory=list)

    def total(self) -> int:
        """The sum of the prices, in cents."""
        return sum(self.prices)

    def with_fee(self, fee: int) -> int:
        return self.total() + fee
