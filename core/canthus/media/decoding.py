"""Decoding a camera from a key frame on, so that each frame is what playing the file would give."""

from collections import deque
from collections.abc import Container, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import av
from av.container import InputContainer
from av.video.frame import PictureType, VideoFrame
from av.video.stream import VideoStream

from canthus.arrays import Integers
from canthus.media.container import Packet, camera_stream, open_container, read_packets
from canthus.media.file_blocks import FileBlocks
from canthus.media.timeline import Timeline

_MOST_B_FRAMES = 16  # in a row


@dataclass(frozen=True, eq=False)
class Decoded:
    frame: VideoFrame
    packet: int
    aspect: float  # of a stored pixel
    reorder_depth: int  # how many frames can be decoded before this one and shown after it
    number: int = -1  # in the timeline
    damaged: bool = False  # it, or a frame that it builds on, was decoded from damaged data
    after_fault: bool = False  # it is damaged, or the whole frame with which damage ends


def decode_from(
    path: Path | FileBlocks,
    camera: int,
    timeline: Timeline,
    start: int,
    needed: Container[int] | None = None,
) -> Generator[Decoded, None, None]:
    """The frames from the packet `start` on, in the order of showing.

    Unless that is the file's first packet, they begin at the first key frame that is whole, since
    frames before it would differ from those that playing gives.

    Args:
        needed: frames' numbers. Any other may be left out, if no frame builds on it.
    """
    with open_container(path) as container:
        stream = camera_stream(container, camera, path.name)
        if packets := _seek(container, stream, timeline, start):
            yield from _frames(stream, packets, timeline, start, needed)
            return
    with open_container(path) as container:  # counting packets is slower, and always right
        stream = camera_stream(container, camera, path.name)
        packets = islice(read_packets(container, stream), start, None)
        yield from _frames(stream, packets, timeline, start, needed)


def blocks_of(path: Path, camera: int, timeline: Timeline, packets: range) -> FileBlocks:
    """What decoding those packets reads, and a little more, since a decoder reads ahead."""
    blocks = FileBlocks(path)
    with open_container(blocks) as container:
        stream = camera_stream(container, camera, path.name)
        found = _seek(container, stream, timeline, packets.start) or ()
        deque(islice(found, len(packets) + 3 * _MOST_B_FRAMES), maxlen=0)
    blocks.collecting = False
    return blocks


def _seek(
    container: InputContainer, stream: VideoStream, timeline: Timeline, start: int
) -> Iterator[Packet] | None:
    """The packets from `start` on, or None if FFmpeg's own seek does not lead to that very one."""
    if start == 0:
        return read_packets(container, stream)
    position, flags = int(timeline.positions[start]), av.format.Flags(container.format.flags)
    with suppress(av.FFmpegError, ValueError):  # the latter for a packet with no timestamp
        if flags & (av.format.Flags.ts_discont | av.format.Flags.no_timestamps):
            container.seek(position, unsupported_byte_offset=True)
        else:
            container.seek(int(timeline.stamps[start]), stream=stream)
        packets = read_packets(container, stream)
        for packet in packets:
            if timeline.is_packet(packet, start):
                return chain([packet], packets)
            if packet.pos is None or packet.pos > position:
                break
    return None


def _frames(
    stream: VideoStream,
    packets: Iterator[Packet],
    timeline: Timeline,
    start: int,
    needed: Container[int] | None,
) -> Iterator[Decoded]:
    faults: set[int] = set()
    if needed is not None and timeline.frames is not None and not timeline.after_loss:
        packets = _sparing(stream, packets, timeline.frames[start:], needed, faults)
    decoded = _numbered(_decode(stream, packets, timeline, start, faults), timeline)
    as_played = start == 0
    for each in _with_damage(decoded, faults, timeline, as_played):
        # Where frames are counted, the first group's count lacks those that build on the last.
        counted = timeline.frames is None and each.reorder_depth > 0
        uncertain = counted and each.packet in timeline.group(start)
        as_played = as_played or not (each.damaged or uncertain)
        if as_played:
            yield each


def _sparing(
    stream: VideoStream,
    packets: Iterator[Packet],
    frames: Integers,
    needed: Container[int],
    faults: set[int],
) -> Iterator[Packet]:
    """Tells the decoder, before each packet, whether it may pass over it. After damage, never."""
    for frame, packet in zip(frames, packets):
        stream.codec_context.skip_frame = "DEFAULT" if faults or frame in needed else "NONREF"
        yield packet


def _decode(
    stream: VideoStream, packets: Iterator[Packet], timeline: Timeline, start: int, faults: set[int]
) -> Iterator[Decoded]:
    """Each frame with the number of its packet. Damaged packets are added to `faults`."""
    decoder = stream.codec_context
    # The container's aspect overrides the codec's, which can change along with the size.
    stated = stream.sample_aspect_ratio
    override = stated if stated != decoder.sample_aspect_ratio else None
    aspects: dict[int, av.AVRational | None] = {}
    total = len(timeline.seconds)
    for number, packet in chain(zip(range(start, total), packets), [(total, None)]):
        if packet is not None:
            packet.pts = packet.dts = number  # the decoder hands it on to the packet's frame
            if number in timeline.after_loss and not packet.is_keyframe:
                faults.add(number)
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            frames = []
            faults.add(number)
        aspects[number] = override or decoder.sample_aspect_ratio
        for frame in frames:
            source = min(number, total - 1) if frame.pts is None else frame.pts
            if frame.is_corrupt:
                faults.add(source)
            aspect = float(aspects.pop(source, aspects.get(number)) or 1)
            yield Decoded(frame, source, aspect, decoder.reorder_depth)


def _numbered(decoded: Iterator[Decoded], timeline: Timeline) -> Iterator[Decoded]:
    """By the timestamps where they tell the order of showing, or by counting in each group."""
    last = -1
    for each in decoded:
        group = timeline.group(each.packet)
        if timeline.frames is not None:
            number = int(timeline.frames[each.packet])
        else:  # the packet's own number makes up for frames that were lost
            early = each.reorder_depth if each.frame.pict_type == PictureType.B else 0
            number = max(last + 1, group.start, each.packet - early)
        if number > last and (timeline.frames is not None or number in group):
            last = number
            yield replace(each, number=number)


def _with_damage(
    decoded: Iterator[Decoded], faults: set[int], timeline: Timeline, from_start: bool
) -> Iterator[Decoded]:
    """Damage lasts from a faulty packet until a key frame that is whole."""
    whole_from = 0 if from_start and timeline.is_key(0) else None  # even if it is trimmed away
    for batch in _with_later_reference(decoded):
        for each in batch:
            after_fault = any(fault <= each.packet for fault in faults)
            if each.packet not in faults and timeline.is_key(each.packet):
                whole_from = each.packet
                faults -= {fault for fault in faults if fault < whole_from}
            damaged = whole_from is None or any(fault <= each.packet for fault in faults)
            yield replace(each, damaged=damaged, after_fault=after_fault)


def _with_later_reference(decoded: Iterator[Decoded]) -> Iterator[list[Decoded]]:
    """B-frames are shown before a frame that they build on, whose damage is not known till then."""
    batch: list[Decoded] = []
    for each in decoded:
        batch.append(each)
        if each.frame.pict_type != PictureType.B or len(batch) > _MOST_B_FRAMES:
            yield batch
            batch = []
    yield batch
