"""Times OpenFHE's re-encryption and ML-DSA on one core. Prints the minimum times in ms, as JSON."""

import json
import timeit
from collections.abc import Callable

import openfhe
from cryptography.hazmat.primitives.asymmetric import mldsa


def minimum_ms(action: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(action, number=1, repeat=200))


def reencryption(name: str, flooded: bool) -> dict[str, float]:
    """Times BGV with plaintexts modulo 2, at 128 bits of security."""
    params = openfhe.CCParamsBGVRNS()
    params.SetPlaintextModulus(2)
    params.SetMultiplicativeDepth(0)
    params.SetScalingTechnique(openfhe.FIXEDMANUAL)
    params.SetKeySwitchTechnique(openfhe.BV)
    if flooded:
        params.SetPREMode(openfhe.NOISE_FLOODING_HRA)
        params.SetRingDim(4096)
        params.SetPRENumHops(1)
        params.SetStatisticalSecurity(40)
        params.SetNumAdversarialQueries(2**20)
        params.SetDigitSize(10)
    else:
        params.SetPREMode(openfhe.INDCPA)
        params.SetRingDim(1024)
        params.SetFirstModSize(27)
        params.SetDigitSize(4)
    context = openfhe.GenCryptoContext(params)
    for feature in (openfhe.PKE, openfhe.KEYSWITCH, openfhe.LEVELEDSHE, openfhe.PRE):
        context.Enable(feature)

    ana, bo = context.KeyGen(), context.KeyGen()
    key = context.ReKeyGen(ana.secretKey, bo.publicKey)
    bits = [1] * context.GetRingDimension()
    plaintext = context.MakeCoefPackedPlaintext(bits)
    ciphertext = context.Encrypt(ana.publicKey, plaintext)
    arguments = (ciphertext, key, ana.publicKey) if flooded else (ciphertext, key)
    opened = context.Decrypt(bo.secretKey, context.ReEncrypt(*arguments))
    if [value % 2 for value in opened.GetCoefPackedValue()] != bits:
        raise SystemExit(f"{name}: wrong result")
    return {
        f"{name} encrypt": minimum_ms(lambda: context.Encrypt(ana.publicKey, plaintext)),
        f"{name} reencrypt": minimum_ms(lambda: context.ReEncrypt(*arguments)),
    }


def signatures() -> dict[str, float]:
    key = mldsa.MLDSA44PrivateKey.generate()
    public, message = key.public_key(), b"A short message."
    signature = key.sign(message)
    return {
        "ML-DSA-44 sign": minimum_ms(lambda: key.sign(message)),
        "ML-DSA-44 verify": minimum_ms(lambda: public.verify(signature, message)),
    }


if __name__ == "__main__":
    times = reencryption("OpenFHE", False) | reencryption("OpenFHE flooded", True) | signatures()
    print(json.dumps(times))
