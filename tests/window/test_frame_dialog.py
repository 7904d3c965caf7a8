import av
import numpy as np

from canthus_app.widgets.frame_dialog import FrameDialog


def write_cameras(path, dead_first=False):
    """Two interlaced cameras of two seconds: the first dark, and the second bright."""
    with av.open(str(path), "w") as file:
        streams = [file.add_stream("mpeg2video", 25, {"flags": "+ildct"}) for _ in range(2)]
        for stream in streams:
            stream.codec_context.width = stream.codec_context.height = 64
        for stream, level in list(zip(streams, (40, 200)))[dead_first:]:
            for _ in range(50):
                frame = av.VideoFrame.from_ndarray(np.full((64, 64, 3), level, np.uint8))
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
    return path


def test_every_camera_is_offered_with_the_readers_notes(window, tmp_path, click, wait):
    dialog = FrameDialog(window, write_cameras(tmp_path / "hall.mkv"), window.state)
    dialog.show()
    wait(dialog.use.isEnabled)
    assert dialog.camera.isVisible() and dialog.camera.count() == 2
    assert "only its top field" in dialog.notice.text() and dialog.view.pixels.mean() < 50
    dialog.slider.setValue(1000)
    dialog.camera.setCurrentIndex(1)
    assert not dialog.use.isEnabled()
    wait(dialog.use.isEnabled)
    assert "this is camera 2" in dialog.notice.text() and dialog.view.pixels.mean() > 190
    click(dialog.use)
    wait(lambda: dialog.photo)
    assert dialog.photo.name == "hall.mkv#camera=2&t=1.000"
    assert np.array_equal(dialog.photo.pixels, dialog.view.pixels)


def test_a_dead_camera_does_not_hide_the_next(window, tmp_path, wait):
    dialog = FrameDialog(
        window, write_cameras(tmp_path / "hall.mkv", dead_first=True), window.state
    )
    dialog.show()
    wait(lambda: "none of its frames" in dialog.notice.text())
    dialog.camera.setCurrentIndex(1)
    wait(dialog.use.isEnabled)
    assert dialog.view.pixels.mean() > 190
