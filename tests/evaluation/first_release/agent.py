from rule import DELAY


def schedule(question):
    return {"fraud": DELAY}
