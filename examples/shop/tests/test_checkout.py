from shop.cart import Cart
from shop.checkout import Invoice, charge


def test_a_cart_is_charged():
    assert charge(Cart([250]), Invoice()) == 250
