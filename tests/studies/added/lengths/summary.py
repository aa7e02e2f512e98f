from cardsim.report.text import Table


def summary(result):
    yield Table([list(map(str, row)) for row in result.rows])
