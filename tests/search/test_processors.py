from canthus.matchers.families import FAMILIES
from canthus.workflows.case_recompute import PSR_TOLERANCE
from canthus.workflows.demo import PEOPLE, SECOND
from case_tolerance import gaps

FROM_FILES = {"fused": 0.5, "pls": 0.06, "deep": 0.04, "spartans": 0.05, "PSR": 5}
FROM_FILES |= {"spartans-paper": 0.1}


def test_scores_without_bfloat16_and_avx_512_stay_within_the_stated_tolerances(engine):
    paths = [*sorted(PEOPLE.glob("*/*"))[:3], *sorted(SECOND.glob("*/*"))[1:4]]
    from_photos = {name: each.tolerance for name, each in FAMILIES.items()}
    tolerances = from_photos | {"PSR": PSR_TOLERANCE}, FROM_FILES
    for moved, allowed in zip(gaps(engine, paths, "no AVX-512"), tolerances):
        assert [name for name in allowed if moved[name].max() > allowed[name]] == []
