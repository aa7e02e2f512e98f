from cardsim.studies.lengths.study import reopen

from cardsim.report.files import Report
from cardsim.report.page import about, templates


def _page(result, folder):
    template = templates("cardsim.studies.lengths").get_template("lengths.html")
    return template.render(about(result.outcome.plan.game), rows=result.rows[1:])


REPORT = Report(tables={"lengths.csv": lambda result: result.rows}, page=_page, reopen=reopen)
