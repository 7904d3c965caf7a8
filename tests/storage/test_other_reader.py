"""A reader that is written from docs/protected-format.md alone, and uses nothing of Canthus."""

import hashlib
import hmac
import io
import json
import struct
import unicodedata

import h5py
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id


def decrypted(stored, passphrase):
    length, digest = struct.unpack_from("<I32s", stored, 68)
    top = 1 + -(-length // 4096)
    assert hashlib.sha256(stored[4096 : top * 4096]).digest() == digest
    keys = json.loads(stored[4096 : 4096 + length])
    cost = keys["argon2id"]
    secret = Argon2id(
        salt=bytes.fromhex(cost["salt"]),
        length=32,
        iterations=cost["passes"],
        lanes=cost["lanes"],
        memory_cost=cost["memory"],
    ).derive(unicodedata.normalize("NFKC", passphrase).strip().encode())
    private = X25519PrivateKey.from_private_bytes(secret)
    suite = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
    for slot in keys["slots"]:
        try:
            cipher = AESGCM(suite.decrypt(bytes.fromhex(slot), private, b"Canthus file key"))
        except InvalidTag:
            continue
    root = cipher.decrypt(stored[104:116], stored[116:172], stored[:104] + stored[172:4096])
    places = iter(range(top, len(stored) // 4096))

    def pages(entry, level):
        place = next(places)
        sealed = stored[place * 4096 :][:4096] + entry[12:28]
        page = cipher.decrypt(entry[:12], sealed, struct.pack("<Q", place))
        if not level:
            return [page]
        entries = filter(any, (page[at : at + 32] for at in range(0, 4096, 32)))
        return [data for each in entries for data in pages(each, level - 1)]

    data = pages(root[8:], 5)
    assert len(data) == struct.unpack_from("<Q", root)[0] > 128
    return b"".join(data)


def test_the_format_page_is_enough_to_read_a_gallery_and_its_log(protected):
    plain = decrypted(protected.path.read_bytes(), "Ann's passphrase")
    with h5py.File(io.BytesIO(plain)) as file:
        start, length, _ = file["subjects"][0]["text"]
        subject = json.loads(file["text"][start : start + length].tobytes())
        (first, key, _), log = file["log_keys"][-1], file["log"][:]
    assert (subject["label"], subject["fields"]) == ("Annabel Example", {"Town": "Harrogate"})
    assert 0 < first < len(log)
    for before, entry in zip(log[first - 1 :], log[first:]):
        lines = before["hash"], b"%d" % entry["time"], entry["user"], entry["action"], entry["ids"]
        assert hmac.new(key, b"\n".join(lines), "sha256").hexdigest() == entry["hash"].decode()
