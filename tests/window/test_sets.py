"""Several images searched as one, in the Search workspace."""

from canthus.workflows.demo import PEOPLE, SECOND


def test_images_are_added_inspected_and_taken_out(window, workspace, demo, wait):
    search, strip = workspace.search, workspace.probe_panel.strip
    masked, (person,) = demo.probes["masked"].path, demo.probes["masked"].subjects
    search.open_probe(masked)
    wait(lambda: search.record and search.probe.photo.name == masked.name)
    alone = search.listing.result.candidates[0].score
    assert not strip.isVisible()

    stranger = next(each for each in sorted(PEOPLE.iterdir()) if each.name != person)
    search.add_images([SECOND / person / "smiling.jpg", stranger / "neutral.jpg", masked])
    wait(
        lambda: (
            search.record and search.record.faces and len(search.psr) == len(search.listing.rows)
        )
    )
    result, listing = search.listing.result, search.listing
    assert result.leads[0].subject == person and result.leads[0].score > alone
    assert strip.list.item(2).text() == "3 out" and "someone else" in strip.about.text()
    assert "already" in workspace.probe_panel.refused.text()

    queue = workspace.probe_panel.queue
    wait(lambda: queue.left.text() == "1 probe, 1 to review")
    queue.finish.trigger()
    wait(lambda: queue.left.text() == "1 probe, all reviewed")

    before = search.psr[0]
    strip.list.setCurrentRow(0)
    wait(lambda: search.psr and search.quality and workspace.correlation_panel.inspection)
    assert search.listing is listing and search.quality.condition == "masked"
    assert search.psr[0] > before and "Alone, it scores" in strip.about.text()
    assert abs(workspace.correlation_panel.inspection.plane.psr - search.psr[0]) < 1e-3

    number = search.number
    search.close_probe()
    search.resume(number)
    wait(lambda: search.record and len(search.images) == 3)
    for left in (2, 0):
        strip.list.setCurrentRow(strip.list.count() - 1)
        strip.remove.trigger()
        wait(lambda left=left: search.record and len(search.record.faces) == left)
    assert search.listing.result.candidates[0].score == alone and not strip.isVisible()
    wait(lambda: queue.probes.count() == 3)
