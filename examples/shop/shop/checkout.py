from shop.cart import Cart


class Invoice:
    def total(self) -> int:
        return 0


def charge(cart: Cart, invoice: Invoice) -> int:
    amount = cart.total()
    return amount + invoice.total()
