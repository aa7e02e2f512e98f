from cardsim.studies.lengths.study import reopen

from cardsim.report.about import about
from cardsim.report.files import Report
from cardsim.report.page import templates


def _page(result, folder):
    template = templates("cardsim.studies.lengths").get_template("lengths.html")
    return template.render(about(result.outcome.plan.game), rows=result.rows[1:])


REPORT = Report(tables={"lengths.csv": lambda result: result.rows}, page=_page, reopen=reopen)
