"""What was asked, the two propositions, and how the work is done."""

from canthus.casework.checklist import checklist
from canthus_app.report import flow
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource
from canthus_app.report.wording import NOT_RECORDED

_STAGES = {
    "Search": "Software gives each photo in a gallery a score for its resemblance to the questioned"
    " face, and ranks the people by their best photo. A score is not a probability. Those above a"
    " threshold are called candidates. Several images of one person can be searched together.",
    "Review": "An analyst can judge a search's list in shuffled order, with names and scores"
    " hidden, and put forward anyone on it, or no one.",
    "Analysis": "The examiner records whether the questioned image is suitable and which parts of"
    " the face it shows. This should come before the known image is seen.",
    "Comparison": "The examiner compares the shape and detail of the faces, part by part, and"
    " records each as similar, different or not visible. This is morphological comparison.",
    "Evaluation": "The examiner weighs the findings under both propositions, and gives an opinion"
    " on the scale below.",
    "Verification": "A second examiner can repeat those steps while the first one's work is sealed."
    " Their differences, and what came of them, are recorded.",
}
_FROM_THE_LOG = (
    "This report says which of these stages took place. Each statement that a judgement was blind,"
    " independent or made in order is worked out from the case's log. “Blind” means that the"
    " software had shown no names or scores for that face. The log cannot know what someone saw or"
    " was told in any other way."
)
_OF_THE_SCALE = (
    "The steps express an examiner's judgement, and stand for no numbers. No step is an"
    " identification or an exclusion. No figure of the software's is put into these words here."
)


def request(source: ReportSource) -> Strips:
    details, disclosure = source.contents.details, source.disclosure
    whole = len(disclosure.probes) == len(source.contents.probes)
    yield from flow.facts(
        [
            ("Requested by", details.requested_by or NOT_RECORDED),
            ("Request", details.request or NOT_RECORDED),
            ("Notes on the case", details.notes if whole else ""),
        ]
    )
    weighed = (
        "The examiners weighed their findings under these two propositions."
        if any(each.opinion for each in disclosure.examinations)
        else "An examination would weigh these two propositions. No opinion on them is given."
    )
    if not (details.same_proposition.strip() or details.different_proposition.strip()):
        weighed += " They are the usual ones, since the case states none of its own."
    yield from flow.kept(flow.paragraph(weighed))
    yield from flow.facts(zip(("Same person", "Different people"), details.propositions))


def method(source: ReportSource) -> Strips:
    disclosure, stages = source.disclosure, list(_STAGES.items())
    searched = source.searched
    if not (searched or disclosure.examinations):
        yield from flow.paragraph("Nothing has been searched or examined.")
        return
    yield from flow.facts(stages[:2] * searched + stages[2:] * bool(disclosure.examinations))
    yield from flow.paragraph(_FROM_THE_LOG)
    scales = (checklist(each.checklist).scale for each in disclosure.examinations)
    for scale in dict.fromkeys(scales):
        rows: list[list[Cell]] = [[(step.short, t.STRONG), step.statement] for step in scale[::-1]]
        table = flow.table({"Opinion": 350, "Meaning": 0}, rows)
        note = flow.paragraph(_OF_THE_SCALE)
        yield from flow.together([*flow.heading("The examiners' scale"), *table, *note])
