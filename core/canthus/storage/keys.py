"""Who can open a protected file. See docs/protected-format.md.

Argon2id turns a passphrase into a private key. The file's own key is sealed to each person's public
key with HPKE (RFC 9180), so that any of them can give the file a new one without the others.
"""

import json
import secrets
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self, TypeAlias

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from canthus.errors import InputError
from canthus.storage import passphrases
from canthus.storage.damage import DamageError
from canthus.storage.lock_holders import account
from canthus.storage.passphrases import PassphraseError

NONCE = 12  # bytes
RECOVERY = "Recovery key"
LONGEST_NAME = 100
MEMORY = 1 << 16  # KiB. With 3 passes and 4 lanes, it is RFC 9106's second recommended setting.
_MOST_WORK = 1 << 23  # KiB times passes, beyond which a file's settings are taken for damage
_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
_INFO = b"Canthus file key"
_HOLDERS = b"Canthus key holders"


@dataclass(frozen=True)
class KeyDerivation:
    salt: str  # hex
    memory: int
    passes: int = 3
    lanes: int = 4

    def private_key(self, passphrase: str) -> X25519PrivateKey:
        argon2 = Argon2id(
            salt=bytes.fromhex(self.salt),
            length=32,
            iterations=self.passes,
            lanes=self.lanes,
            memory_cost=self.memory,
        )
        text = passphrases.normalised(passphrase).encode(errors="surrogatepass")
        return X25519PrivateKey.from_private_bytes(argon2.derive(text))


@dataclass(frozen=True)
class KeyHolder:
    id: str  # random, for the log
    name: str
    public_key: str = field(repr=False)  # hex. Kept secret, or anyone could forge a whole file.


@dataclass(frozen=True)
class Protection:
    """The people who can open a file, with the private key of the one who did."""

    derivation: KeyDerivation
    holders: tuple[KeyHolder, ...]
    private_key: X25519PrivateKey = field(repr=False, compare=False)

    @classmethod
    def new(cls, passphrase: str, name: str | None = None) -> Self:
        """For one person, who by default goes by their account's name."""
        passphrases.require_fit(passphrase)
        derivation = KeyDerivation(secrets.token_hex(16), MEMORY)
        key = derivation.private_key(passphrase)
        return cls(derivation, (_holder(_checked(name or account()), key),), key)

    @property
    def own(self) -> KeyHolder:
        return next(h for h in self.holders if h.public_key == _public(self.private_key))

    def named(self, name: str) -> KeyHolder | None:
        wanted = passphrases.normalised(" ".join(name.split())).casefold()
        alike = (h for h in self.holders if passphrases.normalised(h.name).casefold() == wanted)
        return next(alike, None)

    def holder(self, name: str) -> KeyHolder:
        if found := self.named(name):
            return found
        names = ", ".join(holder.name for holder in self.holders)
        raise InputError(f"No key has the name {name}. The keys are: {names}.")

    def with_person(self, name: str, passphrase: str) -> Self:
        if self.named(name):
            raise InputError(f"{name} already has a passphrase. Change it, or give another name.")
        return self._with(_checked(name), passphrase)

    def with_changed(self, name: str, passphrase: str) -> Self:
        return self._with(_checked(self.holder(name).name), passphrase)

    def with_recovery_key(self, recovery_key: str) -> Self:
        """In place of any earlier one."""
        return self._with(RECOVERY, recovery_key)

    def without(self, name: str) -> Self:
        if (gone := self.holder(name)) == self.own:
            raise InputError(
                f"The key of {gone.name} is in use here. Open the file with another to revoke it."
            )
        return replace(self, holders=tuple(h for h in self.holders if h != gone))

    def _with(self, name: str, passphrase: str) -> Self:
        passphrases.require_fit(passphrase)
        key, old = self.derivation.private_key(passphrase), self.named(name)
        if any(holder.public_key == _public(key) for holder in self.holders):
            raise PassphraseError("That passphrase already opens the file. Choose another.")
        new = _holder(name, key)
        if not old:
            return replace(self, holders=(*self.holders, new))
        holders = tuple(replace(new, id=h.id) if h == old else h for h in self.holders)
        return type(self)(self.derivation, holders, key if old == self.own else self.private_key)


# A passphrase, or the protection of an open file, which also opens its backups and its cases.
Passphrase: TypeAlias = str | Protection | None


def protection_from(passphrase: Passphrase) -> Protection | None:
    """For a new file."""
    return Protection.new(passphrase) if isinstance(passphrase, str) else passphrase


@dataclass(frozen=True)
class FileKey:
    """The key of one file's pages, and the block of the file from which each holder can get it."""

    cipher: AESGCM
    block: bytes
    protection: Protection
    # Decrypted index pages by place, each with its entry. They hold no data, and outlast a commit.
    indexes: dict[int, tuple[bytes, bytes]] = field(default_factory=dict, repr=False)

    @classmethod
    def new(cls, protection: Protection) -> Self:
        key, nonce = AESGCM.generate_key(256), secrets.token_bytes(NONCE)
        cipher, holders = AESGCM(key), protection.holders
        public = (X25519PublicKey.from_public_bytes(bytes.fromhex(h.public_key)) for h in holders)
        listed = json.dumps([asdict(holder) for holder in holders]).encode()
        block = {
            "argon2id": asdict(protection.derivation),
            "slots": [_SUITE.encrypt(key, each, _INFO).hex() for each in public],
            "holders": (nonce + cipher.encrypt(nonce, listed, _HOLDERS)).hex(),
        }
        return cls(cipher, json.dumps(block).encode(), protection)

    @classmethod
    def unlock(cls, block: bytes, path: Path, passphrase: Passphrase) -> Self:
        """With no passphrase, it tries those that the environment or a prompt offers."""
        problem = f"{path} is protected. Give its passphrase"
        problem += f", or name a file that holds it in {passphrases.VARIABLE}."
        for offered in passphrases.offered_for(path) if passphrase is None else [passphrase]:
            try:
                if found := cls._opened(block, offered):
                    return found
            except (ValueError, KeyError, TypeError, OverflowError, InvalidTag) as error:
                raise DamageError("its keys cannot be read") from error
            problem = f"The passphrase does not open {path}. It is mistyped, changed or revoked."
        raise PassphraseError(problem)

    @classmethod
    def _opened(cls, block: bytes, passphrase: str | Protection) -> Self | None:
        stored = json.loads(block)
        derivation = KeyDerivation(**stored["argon2id"])
        if int(derivation.memory) * int(derivation.passes) > _MOST_WORK:
            raise ValueError("the settings of Argon2id are out of range")
        if isinstance(passphrase, str):
            private = derivation.private_key(passphrase)
        else:
            private = passphrase.private_key
        for slot in stored["slots"]:
            try:
                cipher = AESGCM(_SUITE.decrypt(bytes.fromhex(slot), private, _INFO))
            except InvalidTag:
                continue
            sealed = bytes.fromhex(stored["holders"])
            listed = json.loads(cipher.decrypt(sealed[:NONCE], sealed[NONCE:], _HOLDERS))
            holders = tuple(KeyHolder(**each) for each in listed)
            return cls(cipher, block, Protection(derivation, holders, private))
        return None


def _public(key: X25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def _holder(name: str, key: X25519PrivateKey) -> KeyHolder:
    return KeyHolder(f"k-{secrets.token_hex(4)}", name, _public(key))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A key needs its holder's name, of at most {LONGEST_NAME} characters.")
    if name.casefold() == RECOVERY.casefold():
        raise InputError("A recovery key is not chosen. Have Canthus make a new one.")
    return name
