"""A second reader of latcrypt's files, written from formats/SPEC.md and sharing nothing with the library.

It shows that the specification is enough, and that the library follows it. It is not constant-time, and it
leaves out the limits on sizes and parameters: never give it a real key.
"""

from . import compact, cpabe, ibe, kpabe, pre, signed
from .container import File, require, unpack_content, unseal_payload

# Each function takes a key and a ciphertext, and returns the checked seed and the binding.
DECAPSULATE = {
    "kpabe": kpabe.decapsulate,
    "kpabe-compact": compact.decapsulate,
    "cpabe": cpabe.decapsulate,
    "ibe": ibe.decapsulate,
    "pre-bv": pre.decapsulate,
    "pre-gsw": pre.decapsulate,
}


def decrypt(key: File, ciphertext: File, signer: File | None = None) -> bytes:
    """With a signer's public key, it takes only what that key signed."""
    seed, binding = DECAPSULATE[key.header["scheme"]](key, ciphertext)
    content = unseal_payload(ciphertext, seed, binding)
    if ciphertext.header.get("format") != 2:
        require(signer is None, "unsigned")
        return unpack_content(ciphertext, content)
    payload = signed.SignedPayload.parse(content)
    if signer is not None:
        signed.verify_payload(signer, ciphertext, signed.name_readers(key, ciphertext, seed), payload)
    return unpack_content(ciphertext, payload.content())
