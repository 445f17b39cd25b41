"""A second reader of latcrypt's files, written from formats/SPEC.md and sharing nothing with the library.

It shows that the specification is enough, and that the library follows it. It is not constant-time, and it
leaves out the limits on sizes and parameters: never give it a real key.
"""

from . import compact, cpabe, ibe, kpabe, pre
from .container import File, open_payload

# Each function takes a key and a ciphertext, and returns the checked seed and the binding.
DECAPSULATE = {
    "kpabe": kpabe.decapsulate,
    "kpabe-compact": compact.decapsulate,
    "cpabe": cpabe.decapsulate,
    "ibe": ibe.decapsulate,
    "pre-bv": pre.decapsulate,
    "pre-gsw": pre.decapsulate,
}


def decrypt(key: File, ciphertext: File) -> bytes:
    seed, binding = DECAPSULATE[key.header["scheme"]](key, ciphertext)
    return open_payload(ciphertext, seed, binding)
