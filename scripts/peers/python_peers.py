"""Times OpenFHE's re-encryption and ML-DSA on one core. Prints JSON: the least milliseconds, by name."""

import json
import timeit
from collections.abc import Callable

import openfhe
from cryptography.hazmat.primitives.asymmetric import mldsa


def least_ms(action: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(action, number=1, repeat=200))


def reencryption(name: str, flooded: bool) -> dict[str, float]:
    """BGV over bits, at 128 bits of security."""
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
        f"{name} encrypt": least_ms(lambda: context.Encrypt(ana.publicKey, plaintext)),
        f"{name} reencrypt": least_ms(lambda: context.ReEncrypt(*arguments)),
    }


def signatures() -> dict[str, float]:
    key = mldsa.MLDSA44PrivateKey.generate()
    public, message = key.public_key(), b"A short message."
    signature = key.sign(message)
    return {
        "ML-DSA-44 sign": least_ms(lambda: key.sign(message)),
        "ML-DSA-44 verify": least_ms(lambda: public.verify(signature, message)),
    }


if __name__ == "__main__":
    times = reencryption("OpenFHE", False) | reencryption("OpenFHE flooded", True) | signatures()
    print(json.dumps(times))
