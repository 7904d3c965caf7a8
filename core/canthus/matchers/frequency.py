"""How often strangers' searches reach a score, in the words that every interface uses."""

RAREST = 1e-3  # rarer rates rest on too few measured searches to be told apart
HEADING = "Strangers reach it"
MEANING = (
    "At most this many of the searches for someone who is not in the gallery have a best score as"
    " high. It is not the chance that this is the wrong person."
)


def frequency(rate: float | None) -> str:
    """As "1 in 40", rounded towards the commoner."""
    if rate is None:
        return "unknown"
    if rate < RAREST:
        return f"under 1 in {1 / RAREST:,.0f}"
    count = int(1 / rate)
    step = 10 ** (len(str(count)) - 1)
    return "over 1 in 2" if count < 2 else f"1 in {count // step * step:,}"
