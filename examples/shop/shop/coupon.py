class Coupon:
    def apply(self, cents: int) -> int:
        return cents - 10


def preview(coupon):
    return coupon.apply(100)
