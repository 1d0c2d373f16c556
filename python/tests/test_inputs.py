"""The kinds of objects that Python's users hand over."""

import numpy as np
import pytest

import patchdict

pytestmark = pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")


@pytest.mark.parametrize("samples", [12, 16])
def test_an_array_of_atoms_codes_signals(samples):
    rng = np.random.default_rng(0)
    atoms, codes = rng.normal(size=(20, samples)), np.diag(rng.uniform(1, 2, 20))
    assert np.allclose(patchdict.encode(codes @ atoms, atoms, matrix="rows", keep=1), codes)
    assert np.allclose(patchdict.encode((codes @ atoms).T, atoms, matrix="columns", keep=1), codes.T)


def test_an_array_of_atoms_codes_images(colour):
    result = patchdict.learn(colour, patch=2, color=True)
    want = patchdict.encode(colour, result, keep=3)
    assert np.allclose(patchdict.encode(colour, result.atoms, keep=3), want)
    assert np.allclose(patchdict.encode(colour, result.atoms.reshape(12, 12), keep=3, color=True), want)


def test_a_file_of_plain_atoms_is_sent_to_import(grey):
    np.save("atoms.npy", np.eye(4))
    with pytest.raises(patchdict.PatchdictError, match="plain array, and the command `patchdict import` makes"):
        patchdict.encode(grey, "atoms.npy")
