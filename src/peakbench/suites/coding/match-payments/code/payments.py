"""Finds the invoices that are still open."""


def unpaid(invoices, payments):
    """Return the invoices that no payment settles, oldest first. Both lists may be in any order."""
    paid = {(payment["customer"], payment["cents"]) for payment in payments}
    still_open = []
    for invoice in sorted(invoices, key=lambda invoice: invoice["day"]):
        key = invoice["customer"], invoice["cents"]
        if key not in paid:
            still_open.append(invoice)
    return still_open
