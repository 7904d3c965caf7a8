"""What an examination comes to, once both opinions, later changes and any resolution count."""

from dataclasses import dataclass

from canthus.casework.amendments import disagreements, outdated, resolution_holds
from canthus.casework.checklist import checklist
from canthus.casework.claims import GivenOpinion, opinions_given
from canthus.casework.contents import Contents
from canthus.casework.records import Examination, Role


@dataclass(frozen=True)
class Conclusion:
    step: int | None  # of the examiners' scale, or None where no one opinion stands
    short: str  # the step's words, or why there is none
    standing: str  # whole sentences on whose it is and how it was reached. They name no one.


def standing_opinions(contents: Contents, examination: Examination) -> dict[Role, GivenOpinion]:
    """Each examiner's last."""
    given = opinions_given(contents, examination)
    return {each.role: each for each in given if examination.opinion_of(each.role)}


def conclusion(contents: Contents, examination: Examination) -> Conclusion:
    scale = checklist(examination.checklist)
    steps = [each.opinion.step for each in standing_opinions(contents, examination).values()]
    if not steps:
        return Conclusion(None, "No opinion yet", "The examination is not finished.")
    words = " and ".join(f"“{scale.step(step).short}”" for step in dict.fromkeys(steps))
    if outdated(contents, examination):
        again = f"Findings were changed after {words} had been given. Opinions must be given again."
        return Conclusion(None, "No opinion stands", again)
    resolution = examination.resolution if resolution_holds(contents, examination) else None
    step: int | None = steps[0]
    if not steps[1:]:
        standing = "This is one examiner's opinion, which no second examiner has verified."
    elif resolution and resolution.step is not None:
        step = resolution.step
        standing = f"The examiners gave {words}. Their resolution is “{scale.step(step).short}”."
    elif resolution:
        step, standing = None, f"They gave {words}, and could not resolve their differences."
    elif steps[0] != steps[1]:
        step, standing = None, f"They gave {words}. No resolution stands."
    elif disagreements(examination):
        standing = "Both examiners gave this opinion. Their findings differ, with no resolution."
    else:
        standing = "Both examiners gave this opinion."
    if len({(e.role, e.opinion.step) for e in opinions_given(contents, examination)}) > len(steps):
        standing += " An earlier opinion was changed."
    short = "The examiners do not agree" if step is None else scale.step(step).short
    return Conclusion(step, short, standing)
