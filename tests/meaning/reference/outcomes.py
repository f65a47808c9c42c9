"""What the reference can say of a certificate, besides a value."""

doubts = []  # why the product may refuse the certificate that is being read


class Senseless(Exception):
    """The manual gives this no meaning, so the product must refuse it."""


class Unspecified(Exception):
    """The manual leaves this open, or it is too large for the reference."""


class Invalid(Exception):
    """The answer has a meaning, and lacks the problem's property."""


def need(condition, what):
    if not condition:
        raise Senseless(what)


def doubt(condition, why):
    """There is one natural reading, but the product is free to refuse."""
    if condition:
        doubts.append(why)


def leave_open(condition, why):
    if condition:
        raise Unspecified(why)


def require(condition):
    if not condition:
        raise Invalid
